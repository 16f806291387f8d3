// `explain` and `check`.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/check.h"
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

using internal::Cell;
using internal::Report;
using internal::Table;

class ScriptCommand : public ReportCommand {
  void DeclareOwn(Arguments& arguments) final {
    arguments.AddInput({"FILE", "A CT script, or - for standard input"}, path_);
    device_.Declare(arguments);
  }

  absl::StatusOr<Report> MakeReport(Console& console) final {
    PMUKIT_ASSIGN_OR_RETURN(const aie::ct::Script script, OpenScript(path_));
    PMUKIT_ASSIGN_OR_RETURN(const aie::Array array, device_.Array(script.array));
    return Describe(script, array, console);
  }

  virtual Report Describe(const aie::ct::Script& script, const aie::Array& array,
                          Console& console) = 0;

  std::string path_;
  DeviceArguments device_;
};

class ExplainCommand final : public ScriptCommand {
  Report Describe(const aie::ct::Script& script, const aie::Array& array,
                  Console& /*console*/) override {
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
      std::vector<Cell>& row = reads.rows.emplace_back(std::vector<Cell>{
          read.action->line, read.action->variable, internal::Hex(read.action->address, 32)});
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
    return {{{"device", "Device", NameOf(array.device)}, {"read_count", "Reads", count}},
            {std::move(reads)},
            0};
  }
};

class CheckCommand final : public ScriptCommand {
  Report Describe(const aie::ct::Script& script, const aie::Array& array,
                  Console& console) override {
    return FindingsReport(script.name, Check(script, array), console);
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
