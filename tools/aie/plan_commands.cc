// `sets`, `plan` and `ct`.

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/writer.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/registers.h"
#include "pmukit/aie/selection.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/tools/aie/arguments.h"
#include "pmukit/tools/aie/commands.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;
using internal::Hex;
using internal::Table;

class SetsCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override { device_.Declare(arguments); }

  absl::StatusOr<Document> MakeDocument(Console& /*console*/) override {
    PMUKIT_ASSIGN_OR_RETURN(const aie::Array array, device_.Array());
    Table sets = {"sets",
                  {{"name", "Set"},
                   {"module", "Module"},
                   {"available", "Available"},
                   {"metrics", "Metrics"},
                   {"reason", "Why not"}}};
    for (const aie::MetricSet& set : aie::AllMetricSets()) {
      std::vector<std::string> names;
      for (const aie::Metric& metric :
           MetricsOf(set, array.device).value_or(std::vector<aie::Metric>())) {
        names.push_back(NameOf(metric));
      }
      const std::string reason = WhyNotPlanned(set, array);
      sets.rows.push_back(
          {set.name, NameOf(set.module), reason.empty(), names, Cell::UnlessEmpty(reason)});
    }
    return Document{{{"device", "", NameOf(array.device)}, {"", "Device", NameOf(array)}},
                    {std::move(sets)},
                    "sets"};
  }

  DeviceArguments device_;
};

class PlanCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override { plan_.Declare(arguments); }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const aie::Plan plan, plan_.Plan(console));
    const aie::Device device = plan.array.device;
    Table writes = {"writes",
                    {{"address", "Address"},
                     {"value", "Value"},
                     {"mask", "Mask"},
                     {"column", "Column"},
                     {"row", "Row"},
                     {"module", "Module"},
                     {"meaning", "Meaning"}}};
    for (const aie::Write& write : plan.writes) {
      const aie::Tile tile = LocationOf(device, write.address).tile;
      writes.rows.push_back({Hex(write.address, 32), Hex(write.value, 32),
                             write.mask == UINT32_MAX ? Cell() : Hex(write.mask, 32), tile.column,
                             tile.row, NameOf(write.module), Describe(plan, write)});
    }
    Table counters = {"counters",
                      {{"address", "Read"},
                       {"column", "Column"},
                       {"row", "Row"},
                       {"counter", "Counter"},
                       {"metric", "Metric"}}};
    for (const aie::Counter& counter : plan.counters) {
      counters.rows.push_back({Hex(ReadAddressOf(device, counter), 32), counter.tile.column,
                               counter.tile.row, counter.index, NameOf(counter.metric)});
    }
    PMUKIT_ASSIGN_OR_RETURN(const std::optional<aie::Device> given, plan_.device().Device());
    return Document{{{"device", "", NameOf(device)},
                     {"", "Device", NameOf(plan.array)},
                     {"device_source", "Device from", given ? "option" : "assumed"},
                     {"column_count", "Columns", plan.array.columns,
                      plan_.has_columns() ? "" : "(give --columns for more)"}},
                    {std::move(writes), std::move(counters)},
                    "writes"};
  }

  PlanArguments plan_;
};

class CtCommand final : public Command {
  void Declare(Arguments& arguments) override {
    arguments.AddInputs(
        {"FILE", "Control code (.asm) with SAVE_TIMESTAMPS lines, or that includes such files", "",
         true},
        paths_);
    plan_.Declare(arguments);
    arguments.AddList({"--uc",
                       "The controller of each file, by its column (default: its .attach_to_group, "
                       "or 4 times the number in its name)",
                       "LIST"},
                      controllers_);
  }

  absl::Status Run(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const aie::ct::Program program, ReadProgram());
    console.Warn(program.warnings);
    PMUKIT_ASSIGN_OR_RETURN(const aie::Plan plan, plan_.Plan(console, &program));
    PMUKIT_ASSIGN_OR_RETURN(const std::string text, aie::ct::WriteScript(plan, program.files));
    if (!program.device) {
      console.Warn({absl::StrCat("the control code has no .target, so ", NameOf(plan.array.device),
                                 " is assumed; give --device")});
    }
    if (absl::StrContains(text, "\nbegin:")) {
      console.Warn(
          {"the set-up does not fit one page, so each controller does its own with "
           "begin:ucN, which only newer releases of AMD's compiler take"});
    }
    // A large plan can overflow the compiler's pages.
    PMUKIT_ASSIGN_OR_RETURN(const aie::ct::Script script,
                            aie::ct::ParseScript(Input::FromBytes("the script", text)));
    for (const Finding& finding : Check(script, plan.array)) {
      console.Warn({absl::StrCat("line ", finding.line, " of the script: ", finding.message)});
    }
    return console.Write(text);
  }

  absl::StatusOr<aie::ct::Program> ReadProgram() const {
    if (!controllers_.empty() && controllers_.size() != paths_.size()) {
      return WrongUsage(absl::StrCat("--uc gives ", controllers_.size(), " controllers for ",
                                     paths_.size(), " files"));
    }
    std::vector<aie::ct::ProgramFile> files;
    for (const std::string& path : paths_) {
      files.push_back({path});
      if (controllers_.empty()) continue;
      files.back().controller = std::min<uint64_t>(controllers_[files.size() - 1], INT_MAX);
    }
    PMUKIT_ASSIGN_OR_RETURN(const std::optional<aie::Device> device, plan_.device().Device());
    return aie::ct::ReadProgram(files, device);
  }

  std::vector<std::string> paths_;
  PlanArguments plan_;
  std::vector<uint64_t> controllers_;
};

}  // namespace

Verb AieSetsVerb() {
  return {"sets", "List the metric sets", "--device aie2p", std::make_shared<SetsCommand>()};
}

Verb AiePlanVerb() {
  return {"plan", "Show the register writes for some metric sets",
          "--metric-set ddr_bandwidth --columns 2", std::make_shared<PlanCommand>()};
}

Verb AieCtVerb() {
  return {"ct", "Write a CT script that counts them at each SAVE_TIMESTAMPS",
          "--metric-set peak_read_bandwidth --columns 2 aie_runtime_control0.asm -o script.ct",
          std::make_shared<CtCommand>()};
}

}  // namespace pmukit::cli
