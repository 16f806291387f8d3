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
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/tools/cell/catalog_argument.h"
#include "pmukit/tools/cell/commands.h"
#include "pmukit/tools/cli/plan_facts.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;
using internal::Hex;
using internal::RowBuilder;
using internal::Table;

Table RoutingOf(const cell::Run& run) {
  RowBuilder rows;
  for (const cell::Route& route : run.routing()) {
    rows.Next()
        .Add("route", "Route", ToString(route))
        .Add("group", "Group", route.group)
        .Add("words", "Word mask", Hex(route.words))
        .Add("spe", "SPE", route.spe)
        .Add("bit", "Bit", route.bit)
        .Add("ps3_group", "PS3 group", cell::FindGroup(route.group)->ps3_group);
  }
  return rows.Take();
}

class PlanTables {
 public:
  PlanTables(const std::vector<cell::Event>& events, const std::vector<std::string>& names)
      : events_(events), names_(names) {}

  void Add(const cell::PlannedRun& planned) {
    const cell::Run& run = planned.run;
    const cell::Event& first = events_[planned.events.front()];
    const bool spu_cycles = first.signal == cell::kSpuCycles;
    const cell::SpuInterval interval =
        spu_cycles ? cell::SpuIntervalFor(first.count) : cell::SpuInterval();
    Table counters = {"",
                      {{"counter", "Counter"},
                       {"event", "Event"},
                       {"name", "Name"},
                       {"spe", "SPE"},
                       {"word", "Word"},
                       {"counts", "Counts"},
                       {"polarity", "Polarity"},
                       {"count", "Count"},
                       {"pm07_control", "pm07_control"},
                       {"reset", "Reset"}}};
    if (spu_cycles) {
      const std::string& name = names_[planned.events.front()];
      counters.rows.push_back(
          {{}, first.signal, name, {}, {}, {}, {}, interval.cycles, {}, Hex(interval.lfsr, 24)});
    }
    for (const cell::Reading& reading : Explain(run))
      counters.rows.push_back(RowOf(planned, reading));
    Table caveats = {"", {{"id", "Caveat"}, {"message", "Message"}}};
    for (const auto& [id, message] : CaveatsOf(run)) caveats.rows.push_back({id, message});
    runs_.Next()
        .Add("run", "Run", ++run_count_)
        .Add("pm_control", "pm_control", Hex(run.pm_control, 32))
        .Add("group_control", "group_control", Hex(run.group_control, 32))
        .Add("debug_bus_control", "debug_bus_control", Hex(run.debug_bus_control, 32))
        .Add("pm_status", "pm_status", Hex(run.pm_status, 32))
        .Add("pm_interval", "pm_interval", Hex(run.pm_interval, 32))
        .Add("interval", "SPU interval", spu_cycles ? interval.cycles : Cell())
        .Add("lfsr", "LFSR", spu_cycles ? Hex(interval.lfsr, 24) : Cell())
        .Add("why_apart", "Apart from run 1 because", Cell::UnlessEmpty(planned.why_apart))
        .AddInner("counters", "Counters", Inner(std::move(counters)))
        .AddInner("routing", "Routing", Inner(RoutingOf(run)))
        .AddInner("caveats", "Caveats", Inner(std::move(caveats)));
  }

  Table Take() { return runs_.Take(); }

 private:
  std::vector<Cell> RowOf(const cell::PlannedRun& planned, const cell::Reading& reading) const {
    const size_t index = planned.events[reading.counter];
    const cell::Event& event = events_[index];
    const cell::Group* const group = cell::GroupOf(event.signal);
    return {reading.counter,
            event.signal,
            names_[index],
            group != nullptr && group->has_spe() ? event.spe : Cell(),
            reading.event ? reading.event->word : Cell(),
            event.cycles == true ? "cycles" : "edges",
            event.positive ? "positive" : "negative",
            event.count != 0 ? event.count : Cell(),
            Hex(planned.run.pm07_control[reading.counter], 32),
            Hex(planned.run.reset[reading.counter], 32)};
  }

  const std::vector<cell::Event>& events_;
  const std::vector<std::string>& names_;
  RowBuilder runs_{"runs"};
  size_t run_count_ = 0;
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

  absl::StatusOr<Document> MakeDocument(Console& console) override {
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
    Document document = {
        {{"run_count", "Runs", plan.runs.size()}}, {tables.Take()}, "runs.counters"};
    AddLowerBound(plan.runs.size(), plan.lower_bound, document);
    return document;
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
