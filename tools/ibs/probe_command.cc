#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/record/obstacles.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/machine_arguments.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Table;
using Texts = std::vector<std::string>;

Table PmusOf(const ibs::Machine& machine) {
  Table table = {"pmus", {{"name", "PMU"}, {"options", "Options"}, {"caps", "Caps"}}};
  for (const auto& [pmu, options] : machine.options) {
    const std::set<std::string>& caps = machine.caps.at(pmu);
    table.rows.push_back(
        {NameOf(pmu), Texts(options.begin(), options.end()), Texts(caps.begin(), caps.end())});
  }
  return table;
}

class ProbeCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override { machine_.Declare(arguments); }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Machine machine, machine_.Probe());
    const std::vector<ibs::Obstacle> obstacles = ObstaclesOf(machine, machine_.Trial());
    const bool can_sample = obstacles.empty() || !obstacles.front().stops_sampling;
    if (!can_sample) console.MarkFailed();
    Table table = {"obstacles", {{"cause", ""}, {"remedy", ""}, {"stops_sampling", ""}}};
    std::vector<internal::Fact> words;
    for (const auto& [cause, remedy, stops_sampling] : obstacles) {
      table.rows.push_back({cause, remedy, stops_sampling});
      words.push_back({"", stops_sampling ? "Cause" : "Limit", cause});
      words.push_back({"", "Remedy", remedy});
      if (is_csv()) console.Warn({absl::StrCat(cause, "; ", remedy)});
    }
    const bool has_clock = CanSampleClock(machine, machine_.Trial());
    if (!can_sample && has_clock) {
      words.push_back({"", "Instead",
                       "the software clock works here, and shows where time goes and which data is "
                       "waited for"});
    }
    if (can_sample || has_clock) {
      const bool is_default = can_sample || machine.options.empty();
      words.push_back({"", "Next",
                       absl::StrCat("pmukit ibs record", is_default ? "" : " --software-clock",
                                    " -- COMMAND")});
    }
    return internal::Document{.facts = {{"can_sample", "Can sample with IBS", can_sample},
                                        {"", "Can sample with a clock", has_clock},
                                        {"cpu", "CPU", Cell::UnlessEmpty(machine.cpu)},
                                        {"generation", "Generation",
                                         machine.generation ? NameOf(*machine.generation) : Cell()},
                                        {"virtual_machine", "Virtual machine", machine.is_virtual},
                                        {"kernel", "Kernel", Cell::UnlessEmpty(machine.kernel)},
                                        {"perf", "perf", Cell::UnlessEmpty(machine.perf)},
                                        {"perf_event_paranoid", "", machine.paranoid},
                                        {"kptr_restrict", "", machine.kptr_restrict},
                                        {"perf_event_max_sample_rate", "", machine.max_sample_rate},
                                        {"can_sample_clock", "", has_clock}},
                              .parts = {PmusOf(machine), std::move(table), std::move(words)}};
  }

  MachineArguments machine_;
};

}  // namespace

Verb IbsProbeVerb() {
  return {"probe", "Say whether this machine can sample with IBS, and if not, why", "--format json",
          std::make_shared<ProbeCommand>()};
}

}  // namespace pmukit::cli
