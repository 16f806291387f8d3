#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/cell/describe.h"
#include "pmukit/cell/explain.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/signal.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/tools/cell/commands.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;

absl::StatusOr<uint32_t> Word(std::string_view name, uint64_t value) {
  if (value <= UINT32_MAX) return static_cast<uint32_t>(value);
  return absl::InvalidArgumentError(
      absl::StrCat(name, ": the register has 32 bits, the upper half of its slot"));
}

class ExplainCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddList({"--pm07-control", "Of each counter from 0, joined by commas", "LIST", true},
                      controls_);
    arguments.AddList(
        {"--route", "Each GROUP/WORDS[/SPE[/BIT]] that 'plan' prints, joined by commas", "LIST"},
        routes_);
    arguments.Add({"--group-control", "Which words the counters read", "VALUE", true},
                  group_control_);
    arguments.Add({"--pm-control", "To see the count mode, and check the counters' width", "VALUE"},
                  pm_control_);
    arguments.Add({"--debug-bus-control", "To check the bus types", "VALUE"}, debug_bus_control_);
  }

  absl::StatusOr<cell::Run> ParseRun() const {
    cell::Run run;
    if (controls_.size() > run.pm07_control.size()) {
      return absl::InvalidArgumentError("there are only 8 counters");
    }
    for (size_t i = 0; i < controls_.size(); ++i) {
      PMUKIT_ASSIGN_OR_RETURN(run.pm07_control[i], Word("--pm07-control", controls_[i]));
    }
    // What is not given is taken to be right.
    cell::DebugBusControl bus;
    for (const std::string& text : routes_) {
      PMUKIT_ASSIGN_OR_RETURN(const cell::Route route, cell::ParseRoute(text));
      if (std::ranges::count(run.routing(), route) > 0) continue;
      if (run.route_count == run.routes.size()) {
        return absl::InvalidArgumentError("more than 8 routes cannot be explained");
      }
      run.routes[run.route_count++] = route;
      const cell::Group& group = *cell::FindGroup(route.group);
      for (int word = 0; word < 4 && !group.on_lane(); ++word) {
        if ((route.words >> word & 1) != 0) bus = *bus.With<"WordType">(word, group.bus_type);
      }
    }
    cell::PmControl all_split;
    for (int counter = 0; counter < 4; ++counter) all_split = *all_split.With<"Split">(counter, 1);
    PMUKIT_ASSIGN_OR_RETURN(run.group_control, Word("--group-control", *group_control_));
    PMUKIT_ASSIGN_OR_RETURN(run.pm_control,
                            Word("--pm-control", pm_control_.value_or(all_split.raw())));
    PMUKIT_ASSIGN_OR_RETURN(run.debug_bus_control,
                            Word("--debug-bus-control", debug_bus_control_.value_or(bus.raw())));
    return run;
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const cell::Run run, ParseRun());
    internal::Table counters = {"counters",
                                {{"counter", "Counter"},
                                 {"event", "Event"},
                                 {"name", "Name"},
                                 {"spe", "SPE"},
                                 {"word", "Word"},
                                 {"counts", "Counts"},
                                 {"polarity", "Polarity"},
                                 {"problems", "Problems"}}};
    for (const auto& [counter, event, problems] : Explain(run)) {
      if (!event) {
        counters.rows.push_back({counter, {}, {}, {}, {}, {}, {}, problems});
        continue;
      }
      const cell::Signal* const signal = cell::FindSignal(event->signal);
      const cell::Group* const group = cell::GroupOf(event->signal);
      counters.rows.push_back({counter, event->signal, signal ? signal->name() : Cell(),
                               group && group->has_spe() ? event->spe : Cell(), event->word,
                               event->cycles == true ? "cycles" : "edges",
                               event->positive ? "positive" : "negative", problems});
    }
    internal::Table caveats = {"caveats", {{"id", "Caveat"}, {"message", "Message"}}};
    for (const auto& [id, message] : CaveatsOf(run)) caveats.rows.push_back({id, message});
    const cell::PmControl control(run.pm_control);
    if (counters.rows.empty()) console.Warn({"no counter is enabled"});
    if (pm_control_ && !control.Get<"Enable">()) {
      console.Warn({"pm_control does not enable the monitor"});
    }
    return Document{
        {{"count_mode", "Count mode",
          pm_control_ ? NameOf(static_cast<cell::CountMode>(control.Get<"CountMode">())) : Cell()}},
        {std::move(counters), std::move(caveats)},
        "counters"};
  }

  std::vector<uint64_t> controls_;
  std::vector<std::string> routes_;
  std::optional<uint64_t> group_control_;
  std::optional<uint64_t> pm_control_;
  std::optional<uint64_t> debug_bus_control_;
};

}  // namespace

Verb CellExplainVerb() {
  return {"explain", "Say which signal each counter counts, from register values and routing",
          "--pm07-control 0x25c00000,0x89c00000 --group-control 0x10000000 --route 71/0x3",
          std::make_shared<ExplainCommand>()};
}

}  // namespace pmukit::cli
