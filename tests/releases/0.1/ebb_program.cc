// A user's program, written against release 0.1. It also uses the register core.

#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/common/registers/codec.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/common/registers/register.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/ebb/branch_history.h"
#include "pmukit/ebb/catalog.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/perf_catalog.h"
#include "pmukit/ebb/perf_event.h"
#include "pmukit/ebb/period.h"
#include "pmukit/ebb/plan.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/registers.h"
#include "pmukit/ebb/runtime/probe.h"
#include "pmukit/ebb/runtime/profiler.h"
#include "pmukit/ebb/runtime/sampler.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace ebb = pmukit::ebb;
using ebb::Cpu;
using pmukit::Bits;
using pmukit::Field;

enum class Chip { kOld, kNew };
inline constexpr pmukit::NamedValue kUnits[] = {{0, "cycles"}, {1, "ops"}};
inline constexpr auto kControl = pmukit::DeclareRegister(
    {.name = "control", .width = 32, .location = "0x1000", .meaning = "An invented register"},
    {
        Field("Enable", pmukit::BitFromTop(0), "Counting is on"),
        Field("Period", Bits(7, 0), "Events between samples").UpperBits(Bits(27, 24)).Scaled(16),
        Field("Port", Bits(11, 8), "The port that a slot watches").Repeated(3, 4),
        Field("Unit", pmukit::Bit(20), "What is counted")
            .Values(kUnits)
            .Only(pmukit::GenerationSet::From(Chip::kNew)),
    });
using Control = pmukit::RegisterValue<kControl>;

void UseOwnRegister() {
  Say("value", Hex{Control().WithFlag<"Enable">(true).With<"Period">(0x1230)->raw()},
      Control().With<"Period">(17).has_value(), Control(0x50000).Get<"Port">(2),
      Hex{Control().With<"Port">(1, 7)->raw()}, Control::Has<"Unit">(Chip::kOld));
  const pmukit::GenerationName generations[] = {{"old", "The first"}, {"new", "The second", "v2"}};
  const pmukit::Register registers[] = {kControl.description()};
  const pmukit::RegisterFamily family = {
      .name = "own", .generations = generations, .default_generation = 1, .registers = registers};
  const pmukit::RegisterFamily* const families[] = {&family, &ebb::Family()};
  const pmukit::RegisterLayout layout = pmukit::FindRegister(families, "own.control").value();
  const std::string assignments[] = {"Unit=ops", "Period=32", "Port1=3"};
  const uint64_t raw = pmukit::EncodeRegister(layout, assignments, 0x80000000).value();
  Say("layout", layout.name(), layout.generation_name(), layout.description->width, Hex{raw},
      Hex{pmukit::UnownedBits(layout, 0xffffffff)}, pmukit::CheckFits(layout, 1ULL << 32).ok(),
      pmukit::FindGeneration(family, "v2").value(),
      pmukit::FindRegister(families, "ebb.mmcr0", "power8").value().name());
  for (const pmukit::FieldInstance& field : pmukit::FieldsOf(layout)) {
    Say("field", field.name, field.field->name, field.bits(), field.ValueIn(raw), field.NameOf(1));
  }
}

void Pack() {
  constexpr ebb::Period kPeriod(1'000'000);
  Say("period", kPeriod.events(), Hex{kPeriod.preload()}, kPeriod.EventsSinceReload(0x80000005),
      ebb::Period::FromPreload(0x7ff0bdc0) == kPeriod, ebb::Period::Of(0).has_value(),
      ebb::Period::Longest().events(), ebb::CheckedPeriod(1ULL << 32).ok());
  const ebb::Event events[] = {{.code = 0x800000000001001e, .config1 = 0}, {0x80000000000500fa}};
  for (const Cpu cpu : {Cpu::kPower8, Cpu::kPower9, Cpu::kPower10}) {
    const ebb::Group group = *ebb::PackGroup(cpu, events, ebb::kAllButUser, ebb::Platform::kGuest);
    Say("group", NameOf(cpu), ebb::ParseCpu(NameOf(cpu)).value() == cpu, group.pmcs[0],
        group.pmcs[1], Hex{group.mmcr0}, Hex{group.mmcr1}, Hex{group.mmcr2}, Hex{group.mmcra},
        Hex{group.mmcr3}, Hex{ebb::ExplainCounter(cpu, group, 1).code});
  }
  const ebb::Event twice[] = {events[0], events[0]};
  const ebb::Refusal refusal = ebb::PackGroup(Cpu::kPower9, twice).refusal();
  Say("refusal", refusal.rule == ebb::Refusal::Rule::kCounterTaken, refusal.event, refusal.other,
      ebb::ToStatus(refusal, Cpu::kPower9, twice).ok());
  const perf_event_attr attr = ebb::ToAttr(
      events[0], true, {.user = false, .kernel = true, .hypervisor = true, .idle = false});
  Say("attr", attr.type, Hex{attr.config}, attr.pinned != 0, attr.exclude_hv != 0,
      attr.exclude_idle != 0);
  Say("event", ebb::ParseEvent(ToString(events[0])).value() == events[0],
      ebb::EventCode(events[1].code).Get<"Pmc">(), ebb::kCounters, ebb::kProgrammableCounters);
}

void Plan() {
  const ebb::Catalog catalog(Cpu::kPower9, {{"OWN_EVENT", 0x200f4, "An invented name"}});
  const ebb::Counter requests[] = {catalog.ParseCounter("OWN_EVENT:1000000").value(),
                                   {.event = {0x100f2}, .period = ebb::Period(500'000)}};
  const ebb::Plan plan = ebb::MakePlan(Cpu::kPower9, requests).value();
  Say("plan", plan.groups.size(), plan.lower_bound, plan.groups[0].events().size(),
      plan.groups[0].why_apart.empty());
  for (const ebb::PlannedCounter& planned : plan.groups[0].counters) {
    Say("counter", planned.request, planned.pmc, Hex{planned.counter.event.code},
        planned.counter.period->events());
  }
  const ebb::Catalog loaded = ebb::LoadPerfCatalog(Cpu::kPower9, "power9").value();
  for (const ebb::NamedEvent& event : loaded.events()) {
    if (event.name == "PM_INVENTED") Say("named", Hex{event.code}, event.description);
  }
  const uint64_t history[] = {0x1002, 0x2000, 0x3001, 0};
  ebb::ForEachBranch(history, [](const ebb::Branch& branch) {
    Say("branch", Hex{branch.from}, Hex{branch.to}, branch.mispredicted);
  });
  Say("target", Hex{ebb::DirectBranchTarget(0x1000, 0x48000040)}, ebb::kBranchHistoryEntries);
}

// It needs a POWER, so it is only compiled and linked.
void Profile() {
  const ebb::Counter counters[] = {{{0x1e}, ebb::Period(1'000'000)}};
  ebb::Sampler sampler = ebb::Sampler::Open(counters, ebb::kAllButUser).value();
  const ebb::Callback callback = [](ebb::Overflow overflow, void* /*context*/) {
    Say("overflow", overflow.counters, overflow.resume_address, ebb::SampledAddress(overflow));
  };
  Say("sampler",
      sampler.Start({.callback = callback, .context = nullptr, .saves = ebb::Saves::kEverything})
          .ok(),
      sampler.handler().saves == ebb::Saves::kIntegerState, sampler.Pause(), sampler.Resume(),
      sampler.SetPeriod(sampler.pmc(0), std::nullopt), sampler.Count(1),
      sampler.TakeBranchHistory().has_value(), sampler.Stop());
  ebb::Profiler profiler = ebb::Profiler::Start({0x1e}, ebb::Period::Longest(), 100).value();
  Say("profiler", profiler.sampler().Stop(), profiler.TakeAddresses().size(), profiler.dropped(),
      NameOf(ebb::ThisCpu().value()), ebb::Probe().ok());
}

}  // namespace
}  // namespace release

int main(int argc, char** /*argv*/) {
  release::UseOwnRegister();
  release::Pack();
  release::Plan();
  if (argc > 1) release::Profile();
}
