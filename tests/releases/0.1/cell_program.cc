// A user's program, written against release 0.1.

#include <span>
#include <string>
#include <vector>

#include "pmukit/cell/describe.h"
#include "pmukit/cell/event_names.h"
#include "pmukit/cell/explain.h"
#include "pmukit/cell/family.h"
#include "pmukit/cell/group.h"
#include "pmukit/cell/oprofile/catalog.h"
#include "pmukit/cell/oprofile/lint.h"
#include "pmukit/cell/plan.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/run.h"
#include "pmukit/cell/signal.h"
#include "pmukit/cell/spu_interval.h"
#include "pmukit/cell/spu_trace.h"
#include "pmukit/cell/trace_file.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace cell = pmukit::cell;
using cell::Width;

void Name() {
  for (const uint32_t number : {2100, 2205, 4103, 7109}) {
    const cell::Signal& signal = *cell::FindSignal(number);
    const cell::Group& group = *cell::GroupOf(signal.number);
    Say("signal", signal.name(), signal.oprofile_name, signal.libpfm_name, NameOf(signal.counts),
        signal.description.empty(), cell::OnThread1(number));
    Say("group", group.number, NameOf(group.island), group.path == cell::Group::Path::kWord,
        group.words, group.bus_type, group.first_bit, group.ps3_group, group.has_spe(),
        group.on_lane(), group.HasBit(40), cell::FindGroup(group.number) == &group);
  }
  using enum cell::Island;
  for (const cell::Island island : {kPpu, kPpss, kSpu, kMfc, kEib, kMic, kBei}) {
    Say("island", NameOf(island));
  }
  using enum cell::CountMode;
  for (const cell::CountMode mode : {kSupervisor, kHypervisor, kProblem, kAll}) {
    Say("mode", NameOf(mode));
  }
  const cell::EventNames names;
  const cell::EventNames::Entry& entry = names.entries()[names.Find("DL1_Miss").value()];
  const cell::Event event = names.ParseSpec("Branch_Commit:10000", Width::k16).value();
  Say("names", names.is_cell(), entry.number, entry.name, entry.other_name, entry.minimum,
      event.signal, event.count, event.cycles, names.Find("no_such_event").ok(),
      names.entries()[names.Find("2221").value()].number);
  Say("constants", cell::Family().name, cell::kCycles, cell::kSpuCycles, cell::AllSignals().empty(),
      CountersOf(Width::k16), LargestCountOf(Width::k16),
      cell::PmControl(0x80000000).Get<"Enable">());
}

void Pack() {
  const cell::Event events[] = {{.signal = 7109},
                                {.signal = 7134,
                                 .count = 10000,
                                 .cycles = {},
                                 .positive = false,
                                 .spe = 0,
                                 .word = {},
                                 .mode = cell::CountMode::kAll}};
  const cell::Run run = *cell::PackRun(events);
  Say("run", Hex{run.pm_control}, Hex{run.group_control}, Hex{run.debug_bus_control},
      Hex{run.pm_status}, Hex{run.pm_interval}, Hex{run.pm07_control[0]}, Hex{run.pm07_control[1]},
      Hex{run.reset[1]}, run.route_count);
  for (const cell::Route& route : run.routing()) {
    Say("route", route.group, route.words, route.spe, route.bit, ToString(route),
        cell::ParseRoute(ToString(route)).value() == route);
  }
  for (const cell::Reading& reading : cell::Explain(run)) {
    Say("reading", reading.counter, reading.event->signal, reading.event->positive,
        reading.event->word, reading.problems.size());
  }
  for (const cell::Caveat& caveat : cell::CaveatsOf(run)) {
    if (caveat.id.empty() || caveat.message.empty()) Say("an empty caveat");
  }
  const cell::Event many[] = {{2100}, {2101}, {2102}, {2103}, {2104}};
  const cell::Refusal refusal = cell::PackRun(many, Width::k32).refusal();
  Say("refusal", refusal.rule == cell::Refusal::Rule::kOutOfCounters, refusal.event,
      cell::ToStatus(refusal, many, Width::k32).ok());
  const cell::Plan plan = cell::MakePlan(many).value();
  Say("plan", plan.runs.size(), plan.lower_bound,
      plan.runs[0].events.size() + plan.runs[1].events.size(), Hex{plan.runs[0].run.pm_control},
      plan.runs[1].why_apart.empty());
}

void Sample() {
  constexpr cell::SpuInterval kInterval = cell::SpuIntervalFor(100000);
  Say("interval", kInterval.cycles, Hex{kInterval.lfsr}, Hex{kInterval.firmware_argument()});
  constexpr cell::TraceRecord kRecord = {.first = 0x0100010401000108, .second = 0x0200020002040200};
  Say("record", kRecord.pcs()[1], kRecord.pcs()[6], kRecord.event_pc());
  cell::PcHistogram histogram(cell::TraceMode::kCycles);
  const std::vector<std::string> warnings =
      cell::ReadTrace(pmukit::Input::Open("synthetic-spu-trace.txt").value(),
                      cell::TraceEncoding::kAuto,
                      [&](std::span<const cell::TraceRecord> records) { histogram.Add(records); })
          .value();
  Say("trace", histogram.records(), warnings.size());
  for (const cell::PcHistogram::Bar& bar : histogram.Bars()) Say("bar", bar.spu, bar.pc, bar.count);
}

void LoadACatalog() {
  const cell::oprofile::Catalog catalog = cell::oprofile::Load("catalog").value();
  for (const cell::oprofile::Event& event : catalog.events) {
    const cell::oprofile::Mask mask = catalog.MaskOf(event).value();
    Say("event", event.number, event.minimum, event.name, event.masks, event.counters, event.ext,
        event.filter, event.description, event.place.file, event.place.line);
    Say("mask", mask.name, NameOf(mask.type), mask.default_value, mask.default_name,
        mask.entries.size(), mask.entries[0].value);
  }
  Say("catalog", catalog.findings.size(), cell::EventNames(catalog).entries().size(),
      cell::oprofile::Lint("catalog").value().empty(), cell::oprofile::Load("absent").ok());
}

}  // namespace
}  // namespace release

int main() {
  release::Name();
  release::Pack();
  release::Sample();
  release::LoadACatalog();
}
