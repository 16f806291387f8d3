#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/cell/describe.h"
#include "pmukit/cell/explain.h"
#include "pmukit/cell/plan.h"
#include "pmukit/cell/signal.h"
#include "pmukit/cell/spu_interval.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/tools/cell/catalog_argument.h"
#include "pmukit/tools/cell/commands.h"
#include "pmukit/tools/cli/plan_facts.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Hex;
using internal::Report;
using internal::Table;

class PlanTables {
 public:
  PlanTables(const std::vector<cell::Event>& events, const std::vector<std::string>& names)
      : events_(events), names_(names) {}

  void Add(const cell::PlannedRun& planned) {
    const cell::Run& run = planned.run;
    const size_t number = runs_.rows.size() + 1;
    const cell::Event& first = events_[planned.events.front()];
    const bool spu_cycles = first.signal == cell::kSpuCycles;
    const cell::SpuInterval interval =
        spu_cycles ? cell::SpuIntervalFor(first.count) : cell::SpuInterval();
    runs_.rows.push_back({number, Hex(run.pm_control, 32), Hex(run.group_control, 32),
                          Hex(run.debug_bus_control, 32), Hex(run.pm_status, 32),
                          Hex(run.pm_interval, 32), spu_cycles ? interval.cycles : Cell(),
                          spu_cycles ? Hex(interval.lfsr, 24) : Cell(),
                          Cell::UnlessEmpty(planned.why_apart)});
    if (spu_cycles) {
      counters_.rows.push_back({number,
                                {},
                                first.signal,
                                names_[planned.events.front()],
                                {},
                                {},
                                {},
                                {},
                                interval.cycles,
                                {},
                                Hex(interval.lfsr, 24)});
    }
    for (const cell::Reading& reading : Explain(run)) AddCounter(planned, reading);
    for (const cell::Route& route : run.routing()) {
      routing_.rows.push_back({number, ToString(route), route.group, Hex(route.words), route.spe,
                               route.bit, cell::FindGroup(route.group)->ps3_group});
    }
    for (const auto& [id, message] : CaveatsOf(run)) caveats_.rows.push_back({number, id, message});
  }

  std::vector<Table> Take() {
    return {std::move(runs_), std::move(counters_), std::move(routing_), std::move(caveats_)};
  }

 private:
  void AddCounter(const cell::PlannedRun& planned, const cell::Reading& reading) {
    const size_t index = planned.events[reading.counter];
    const cell::Event& event = events_[index];
    const cell::Group* const group = cell::GroupOf(event.signal);
    counters_.rows.push_back(
        {runs_.rows.size(), reading.counter, event.signal, names_[index],
         group != nullptr && group->has_spe() ? event.spe : Cell(),
         reading.event ? reading.event->word : Cell(), event.cycles == true ? "cycles" : "edges",
         event.positive ? "positive" : "negative", event.count != 0 ? event.count : Cell(),
         Hex(planned.run.pm07_control[reading.counter], 32),
         Hex(planned.run.reset[reading.counter], 32)});
  }

  const std::vector<cell::Event>& events_;
  const std::vector<std::string>& names_;
  Table runs_ = {"runs",
                 {{"run", "Run"},
                  {"pm_control", "pm_control"},
                  {"group_control", "group_control"},
                  {"debug_bus_control", "debug_bus_control"},
                  {"pm_status", "pm_status"},
                  {"pm_interval", "pm_interval"},
                  {"interval", "SPU interval"},
                  {"lfsr", "LFSR"},
                  {"why_apart", "Apart from run 1 because"}}};
  Table counters_ = {"counters",
                     {{"run", "Run"},
                      {"counter", "Counter"},
                      {"event", "Event"},
                      {"name", "Name"},
                      {"spe", "SPE"},
                      {"word", "Word"},
                      {"counts", "Counts"},
                      {"polarity", "Polarity"},
                      {"count", "Count"},
                      {"pm07_control", "pm07_control"},
                      {"reset", "Reset"}},
                     {},
                     true};
  Table routing_ = {"routing",
                    {{"run", "Run"},
                     {"route", "Route"},
                     {"group", "Group"},
                     {"words", "Word mask"},
                     {"spe", "SPE"},
                     {"bit", "Bit"},
                     {"ps3_group", "PS3 group"}},
                    {},
                    true};
  Table caveats_ = {
      "caveats", {{"run", "Run"}, {"id", "Caveat"}, {"message", "Message"}}, {}, true};
};

class PlanCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add(
        {"SPEC", "EVENT[:COUNT[:MASK[:KERNEL[:USER]]]], or 'all' for every event", "", true},
        specs_);
    arguments.AddChoice({"--width", "Four counters of 32 bits, or eight of 16"}, {"32", "16"},
                        width_);
    arguments.AddChoice({"--thread", "With 1, signals of PPU thread 0 become those of thread 1"},
                        {"0", "1"}, thread_);
    arguments.Add({"--one-run", "Refuse what does not fit one run"}, one_run_);
    catalog_.Declare(arguments);
  }

  absl::StatusOr<Report> MakeReport(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const cell::EventNames known, catalog_.Load(console));
    const auto width = static_cast<cell::Width>(width_);
    if (specs_ == std::vector<std::string>{"all"}) NameAll(known);
    std::vector<cell::Event> events;
    std::vector<std::string> names;
    for (const std::string& spec : specs_) {
      PMUKIT_ASSIGN_OR_RETURN(cell::Event event, known.ParseSpec(spec, width));
      console.Warn(cell::internal::MisnomerWarnings(known, spec));
      if (thread_ == 1) event.signal = cell::OnThread1(event.signal);
      const auto entry =
          std::ranges::find(known.entries(), event.signal, &cell::EventNames::Entry::number);
      names.emplace_back(entry != known.entries().end()
                             ? entry->name
                             : cell::internal::NameAndNumber(event.signal));
      if (event.signal == cell::kSpuCycles &&
          cell::SpuIntervalFor(event.count).cycles < event.count) {
        console.Warn({"the count of SPU_CYCLES is cut to the longest interval"});
      } else if (event.count > INT32_MAX) {
        console.Warn(
            {absl::StrCat("OProfile would take the count of ", names.back(), " for negative")});
      }
      events.push_back(event);
    }
    PMUKIT_ASSIGN_OR_RETURN(const cell::Plan plan, MakePlan(events, width));
    if (one_run_ && plan.runs.size() > 1) {
      return absl::InvalidArgumentError("the events do not fit one run: " + plan.runs[1].why_apart);
    }
    PlanTables tables(events, names);
    std::set<std::string> unseen;  // CSV holds only the counters.
    for (const cell::PlannedRun& run : plan.runs) {
      tables.Add(run);
      for (const auto& [id, message] : CaveatsOf(run.run)) {
        unseen.insert(absl::StrCat(id, ": ", message));
      }
    }
    if (is_csv()) console.Warn({unseen.begin(), unseen.end()});
    Report report = {{{"run_count", "Runs", plan.runs.size()}}, tables.Take(), 1};
    AddLowerBound(plan.runs.size(), plan.lower_bound, report);
    return report;
  }

  void NameAll(const cell::EventNames& known) {
    std::set<uint32_t> numbers;
    for (const cell::EventNames::Entry& entry : known.entries()) numbers.insert(entry.number);
    specs_.clear();
    for (const uint32_t number : numbers) specs_.push_back(absl::StrCat(number));
  }

  std::vector<std::string> specs_;
  size_t width_ = 0;
  size_t thread_ = 0;
  bool one_run_ = false;
  CatalogArgument catalog_;
};

}  // namespace

Verb CellPlanVerb() {
  return {"plan", "Turn a list of events into runs, with their register values",
          "CYCLES:100000 Branch_Commit DL1_Miss cache_miss", std::make_shared<PlanCommand>()};
}

}  // namespace pmukit::cli
