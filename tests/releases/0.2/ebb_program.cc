// A user's program, written from the user docs of release 0.2. It also uses the register core.

#include <cstdint>
#include <string>

#include "pmukit/common/registers/codec.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/ebb/branch_history.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/perf_catalog.h"
#include "pmukit/ebb/perf_event.h"
#include "pmukit/ebb/period.h"
#include "pmukit/ebb/plan.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/registers.h"
#include "pmukit/ebb/runtime/handler.h"
#include "pmukit/ebb/runtime/probe.h"
#include "pmukit/ebb/runtime/sampler.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace ebb = pmukit::ebb;
using ebb::Cpu;

void UseRegistersByName() {
  const pmukit::RegisterFamily* const families[] = {&ebb::Family()};
  const auto layout = pmukit::FindRegister(families, "ebb.mmcr0", "power8").value();
  const std::string assignments[] = {"FC=1"};
  Say("encoded", Hex{pmukit::EncodeRegister(layout, assignments, 0).value()});
}

void Pack() {
  constexpr ebb::Period kPeriod(1'000'000);
  Say("period", Hex{kPeriod.preload()}, ebb::Period::Of(0).has_value());
  const ebb::Event events[] = {{0x800000000001001e}, {0x80000000000500fa}};
  for (const Cpu cpu : {Cpu::kPower8, Cpu::kPower9, Cpu::kPower10}) {
    const auto group = ebb::PackGroup(cpu, events);
    Say("group", NameOf(cpu), Hex{ebb::ExplainCounter(cpu, *group, 1).code});
  }
  const ebb::Event twice[] = {events[0], events[0]};
  Say("refusal",
      ebb::ToStatus(ebb::PackGroup(Cpu::kPower9, twice).refusal(), Cpu::kPower9, twice).ok());
  const perf_event_attr attr = ebb::ToAttr(events[0], true, ebb::Exclude());
  Say("attr", attr.type, Hex{attr.config}, attr.pinned != 0);
  Say("code", ebb::EventCode(0x500fa).Get<"Pmc">());
}

void Plan() {
  const ebb::Counter counters[] = {{.event = {0x100f2}, .period = ebb::Period(500'000)}};
  Say("plan", ebb::MakePlan(Cpu::kPower9, counters).ok());
  Say("catalog", ebb::LoadPerfCatalog(Cpu::kPower9, "power9").ok());
  const uint64_t history[] = {0x1002, 0x2000, 0x3001, 0};
  ebb::ForEachBranch(history, [](const auto&) { Say("branch"); });
}

// It needs a POWER, so it is only compiled and linked.
void Profile() {
  const ebb::Counter counters[] = {{{0x1e}, ebb::Period(1'000'000)}};
  ebb::Sampler sampler = ebb::Sampler::Open(counters).value();
  for (const ebb::Saves saves : {ebb::Saves::kEverything, ebb::Saves::kIntegerState}) {
    const ebb::Handler handler = {[](ebb::Overflow, void*) {}, nullptr, saves};
    Say("sampler", sampler.Start(handler).ok(), sampler.Pause(), sampler.Resume(),
        sampler.SetPeriod(sampler.pmc(0), ebb::Period(2000)), sampler.Count(sampler.pmc(0)),
        sampler.TakeBranchHistory().has_value(), sampler.Stop());
  }
  [[maybe_unused]] const ebb::Handler handler = sampler.handler();
  Say("machine", NameOf(ebb::ThisCpu().value()), ebb::Probe().ok());
}

}  // namespace
}  // namespace release

int main(int argc, char** /*argv*/) {
  release::UseRegistersByName();
  release::Pack();
  release::Plan();
  if (argc > 1) release::Profile();
}
