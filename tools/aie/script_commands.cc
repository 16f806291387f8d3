// `explain` and `check`.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/device_choice.h"
#include "pmukit/aie/ct/explain.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/tools/aie/arguments.h"
#include "pmukit/tools/aie/commands.h"
#include "pmukit/tools/cli/findings.h"

namespace pmukit::cli {
namespace {

using aie::ct::internal::DeviceChoice;
using aie::ct::internal::DeviceSource;
using internal::Cell;
using internal::Document;
using internal::Table;

class ScriptCommand : public ReportCommand {
  void DeclareOwn(Arguments& arguments) final {
    arguments.AddInput({"FILE", "A CT script, or - for standard input"}, path_);
    device_.Declare(arguments);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) final {
    PMUKIT_ASSIGN_OR_RETURN(const aie::ct::Script script, OpenScript(path_));
    PMUKIT_ASSIGN_OR_RETURN(const std::optional<aie::Array> given, device_.Given(script.array));
    const DeviceChoice device =
        aie::ct::internal::ChooseDevice(script, given, device_.first_core_row());
    return Describe(script, device, console);
  }

  virtual Document Describe(const aie::ct::Script& script, const DeviceChoice& device,
                            Console& console) = 0;

  std::string path_;
  DeviceArguments device_;
};

class ExplainCommand final : public ScriptCommand {
  Document Describe(const aie::ct::Script& script, const DeviceChoice& device,
                    Console& console) override {
    const aie::Array& array = device.array;
    if (!device.doubt.empty()) console.Warn({absl::StrCat(script.name, ": ", device.doubt)});
    if (!device.rivals.empty()) {
      console.Warn(
          {absl::StrCat(script.name, ": its registers fit ", CandidatesOf(device), " equally")});
    }
    Table reads = {"reads",
                   {{"line", "Line"},
                    {"variable", "Variable"},
                    {"address", "Address"},
                    {"column", "Column"},
                    {"row", "Row"},
                    {"counter", "Counter"},
                    {"metric", "Measures"},
                    {"chain", "Because"}}};
    FollowReads(script, array, [&](const aie::ct::Read& read, const aie::Setup& setup) {
      std::vector<Cell>& row = reads.rows.emplace_back(
          std::vector<Cell>{read.action->line, aie::ct::internal::VariableOf(*read.action),
                            internal::Hex(read.action->address, 32)});
      if (!read.counter) {
        row.insert(
            row.end(),
            {{}, {}, {}, {}, absl::StrCat("not checked: no counter of ", NameOf(array.device))});
        return;
      }
      const auto& metric = read.measurement.metric;
      row.insert(row.end(), {read.counter->tile.column, read.counter->tile.row, read.counter->index,
                             metric ? NameOf(*metric) : Cell(), setup.Explain(*read.counter)});
    });
    const size_t count = reads.rows.size();
    return {{{"device", "", NameOf(array.device)},
             {"", "Device", NameOf(array)},
             {"device_source", "Device from", NameOf(device.source)},
             {"read_count", "Reads", count}},
            {std::move(reads)},
            "reads"};
  }
};

class CheckCommand final : public ScriptCommand {
  Document Describe(const aie::ct::Script& script, const DeviceChoice& device,
                    Console& console) override {
    std::vector<Finding> findings = Check(script, device.array);
    const std::string_view name = NameOf(device.array.device);
    if (!device.doubt.empty()) {
      findings.insert(findings.begin(),
                      {Finding::Severity::kWarning, 1, device.doubt, script.name});
    } else if (device.source == DeviceSource::kAssumed ||
               device.source == DeviceSource::kRegisters) {
      const std::string note =
          device.source == DeviceSource::kAssumed
              ? absl::StrCat("nothing says which device this is for, so ", name,
                             " is assumed; give --device")
          : device.rivals.empty()
              ? absl::StrCat("checked as ", name, ", which its registers fit best")
              : absl::StrCat("checked as ", name, "; its registers fit ", CandidatesOf(device),
                             " equally");
      findings.insert(findings.begin(), {Finding::Severity::kNote, 1, note, script.name});
    }
    Document document = FindingsDocument(script.name, findings, console);
    document.facts.insert(document.facts.end(),
                          {{"device", "", name}, {"device_source", "", NameOf(device.source)}});
    return document;
  }
};

}  // namespace

Verb AieExplainVerb() {
  return {"explain", "Say what each read of a CT script really measures", "script.ct",
          std::make_shared<ExplainCommand>()};
}

Verb AieCheckVerb() {
  return {"check", "Fail if a CT script does not measure what its metadata says", "script.ct",
          std::make_shared<CheckCommand>()};
}

}  // namespace pmukit::cli
