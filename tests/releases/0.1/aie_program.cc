// A user's program, written against release 0.1.

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/explain.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/ct/writer.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/plan.h"
#include "pmukit/aie/registers.h"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/page.h"
#include "pmukit/aie/selection.h"
#include "pmukit/aie/settings.h"
#include "pmukit/aie/setup.h"
#include "pmukit/aie/tile_plan.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace aie = pmukit::aie;
using aie::Device;
using aie::Signal;
using pmukit::Input;

void Name() {
  for (const Device device : {Device::kAie1, Device::kAie2, Device::kAie2p, Device::kAie2ps}) {
    const aie::Array array = aie::Array::Usual(device, 2);
    Say("device", NameOf(device), aie::ParseDevice(NameOf(device)).value() == array.device,
        array.columns, array.rows, array.first_core_row);
  }
  using enum aie::Module;
  for (const aie::Module module : {kInterface, kMemoryTile, kCore, kMemory}) {
    Say("module", NameOf(module), aie::ParseModule(NameOf(module)).value() == module);
  }
  using enum aie::Signal;
  for (const Signal signal : {kIdle,
                              kRunning,
                              kStalled,
                              kTlast,
                              kStartTask,
                              kFinishedBd,
                              kFinishedTask,
                              kLock,
                              kStreamStarvation,
                              kStreamBackpressure,
                              kMemoryBackpressure,
                              kMemoryStarvation,
                              kDmaActivity,
                              kMemoryStall,
                              kStreamStall,
                              kCascadeStall,
                              kLockStall,
                              kTotal,
                              kGroupStall,
                              kActive,
                              kProgramFlow,
                              kInstructionEvent0,
                              kInstructionEvent1,
                              kVector,
                              kLoad,
                              kStore,
                              kStreamGet,
                              kStreamPut,
                              kCascadeGet,
                              kCascadePut,
                              kDmaGroup,
                              kLockGroup}) {
    Say("signal", NameOf(signal), IsOfPort(signal), IsOfChannel(signal), IsCoreStall(signal),
        std::ranges::count(aie::AllSignals(), signal));
  }
  const aie::MetricSet& set = *aie::FindMetricSet("peak_read_bandwidth", kInterface).value();
  Say("set", set.name, NameOf(set.module), set.on_one_tile, aie::AllMetricSets().empty());
  const std::vector<aie::Metric> metrics = aie::MetricsOf(set, Device::kAie2ps).value();
  for (const aie::Metric& metric : metrics) {
    Say("metric", NameOf(metric), aie::ParseMetric(NameOf(metric)).value() == metric);
  }
  Say("registers", aie::Family().name, aie::LocationOf(Device::kAie2ps, 0x0403ff00).tile.column,
      Hex{aie::AddressOf(Device::kAie2ps, {{2, 3}, 0x37520})}, Hex{aie::PortSelect(9).raw()});
}

void PlanOneTile() {
  const aie::Metric metrics[] = {{.signal = Signal::kRunning, .channel = 1},
                                 {.module = aie::Module::kInterface,
                                  .signal = Signal::kStalled,
                                  .direction = aie::Direction::kS2mm,
                                  .channel = 0},
                                 {.signal = Signal::kIdle}};
  aie::TilePlan plan;
  Say("refused", plan.Make(Device::kAie2ps, {.column = 2, .row = 0}, metrics).has_value());
  aie::Setup setup(aie::Array::Usual(Device::kAie2ps, 3));
  for (const aie::Write& write : plan.writes()) {
    Say("write", Hex{write.address}, Hex{write.value}, Hex{write.mask}, NameOf(write.module),
        write.purpose == aie::Write::Purpose::kPortSelect, write.index);
    setup.Write(write.address, write.value, write.mask);
  }
  for (const aie::Counter& counter : plan.counters()) {
    const uint32_t address = aie::ReadAddressOf(Device::kAie2ps, counter);
    const aie::CounterId id = setup.CounterAt(address).value();
    const aie::Measurement measured = setup.Measure(id);
    Say("counter", Hex{address}, id.tile.column, id.index, measured.event, measured.slot,
        measured.metric == counter.metric, setup.Explain(id).empty());
  }
  const aie::Refusal refusal = plan.Make(Device::kAie2p, {}, metrics).value();
  Say("refusal", refusal.rule == aie::Refusal::Rule::kOutOfCounters, NameOf(refusal.metric),
      aie::ToStatus(refusal, Device::kAie2p).ok());
}

void WriteAScript() {
  const aie::Array array = {
      .device = Device::kAie2ps, .columns = 2, .rows = 7, .first_core_row = 3};
  const aie::Selection selection =
      aie::ParseSelection("1:peak_write_bandwidth", array.device).value();
  const aie::Plan plan = aie::MakePlan(array, {&selection, 1}).value();
  Say("plan", selection.metrics.size(), selection.tiles.first.column, plan.array.columns,
      plan.writes.size(), plan.counters.size(), aie::Describe(plan, plan.writes[0]).empty(),
      aie::TilesOf(array, aie::Module::kCore, aie::TileRange()).value().size());
  const aie::Settings settings = aie::ReadXrtIni(Input::Open("xrt.ini").value(), array).value();
  Say("settings", aie::MakePlan(array, settings.selections).value().counters.size(),
      settings.warnings.size());
  const aie::ct::ControlCode code =
      aie::ct::ReadControlCode(Input::Open("aie_runtime_control0.asm").value()).value();
  Say("control code", code.name, code.lines.size(), code.lines[0], code.controller);
  const std::string text = aie::ct::WriteScript(plan, {&code, 1}).value();
  const aie::ct::Script script = aie::ct::ParseScript(Input::FromView("new.ct", text)).value();
  aie::ct::FollowReads(script, array, [](const aie::ct::Read& read, const aie::Setup& setup) {
    Say("read", read.action->variable, Hex{read.action->address},
        read.action->kind == aie::ct::Action::Kind::kRead, read.probe->file, read.counter->index,
        NameOf(*read.measurement.metric), NameOf(*read.label->metric), setup.array().columns);
  });
}

void ReadAnOldScript() {
  const aie::ct::Script script = aie::ct::ParseScript(Input::Open("bandwidth.ct").value()).value();
  Say("script", script.name, script.metadata.size(), NameOf(script.array->device));
  for (const aie::ct::Probe& probe : script.probes) {
    Say("probe", probe.kind == aie::ct::Probe::Kind::kLines, probe.line, probe.controllers.size(),
        probe.places.size(), probe.actions.size(), aie::ct::LabelsOf(script, probe) != nullptr);
  }
  for (const char* path : {"bandwidth.ct", "wrong-port.ct"}) {
    const aie::ct::Script checked = aie::ct::ParseScript(Input::Open(path).value()).value();
    const std::vector<pmukit::Finding> findings = aie::ct::Check(checked, *checked.array);
    Say("has errors", path, std::ranges::any_of(findings, [](const pmukit::Finding& finding) {
          return finding.severity == pmukit::Finding::Severity::kError && finding.line > 0 &&
                 !finding.message.empty();
        }));
  }

  aie::results::Analysis analysis({.array = {}, .clock_mhz = 1000, .keep_intervals = true},
                                  &script);
  Say("added", analysis.Add(Input::Open("synthetic-bandwidth.json").value()).ok());
  const aie::results::Rates rates = analysis.rates();
  Say("analysis", NameOf(analysis.device()), analysis.runs(), rates.clock_mhz, rates.stream_bytes,
      rates.Microseconds(500), rates.GigabytesPerSecond(0.5), analysis.warnings().size());
  for (const auto& [unit, total] : analysis.totals()) {
    const aie::results::Usage& usage = total.usage;
    Say("total", unit.tile.column, unit.is_channel, NameOf(unit.module), unit.channel,
        unit.direction == aie::Direction::kMm2s, usage.elapsed(), usage.cycles(Signal::kRunning),
        usage.share(Signal::kStalled), usage.efficiency(), usage.stall_cycles(),
        usage.compute_cycles(), total.busiest_share, StalledShare(usage));
  }
  const aie::results::Interval& last = analysis.intervals().back();
  Say("intervals", analysis.intervals().size(), last.unit.channel, last.run, last.start,
      last.usage.elapsed());
  Say("verdicts", analysis.BusiestChannel()->tile.column,
      analysis.MostStalledChannel()->tile.column, NameOf(*analysis.BusiestChannel()).empty());
  const aie::results::Timeline& timeline = analysis.timeline();
  for (const auto& [key, row] : timeline.rows()) {
    Say("timeline", key.second, timeline.ticks(), timeline.bin_ticks() > 0, row.measured[0],
        std::accumulate(row.cycles.begin(), row.cycles.end(), 0.0));
  }
  const std::string page = aie::results::HtmlPage(analysis, "A title", "A summary");
  Say("page", page.find("A title") != page.npos, page.find("A summary") != page.npos);
}

}  // namespace
}  // namespace release

int main() {
  release::Name();
  release::PlanOneTile();
  release::WriteAScript();
  release::ReadAnOldScript();
}
