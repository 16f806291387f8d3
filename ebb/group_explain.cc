#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb {
namespace {

using internal::FieldBits;

// The fields of the code that have the same names as fields of a register, with their values.
template <typename Value, Cpu kCpu, FieldName... kNames>
uint64_t CopiedBack(uint64_t raw, int pmc = 0) {
  return (
      FieldBits<EventCode, kNames, kCpu>(Value::template kPlacement<kNames, kCpu>.Get(raw, pmc)) |
      ...);
}

template <Cpu kCpu>
Event Explain(const Group& group, int pmc) {
  const Mmcra mmcra(group.mmcra);
  Event event = {FieldBits<EventCode, "Pmc">(pmc) |
                 FieldBits<EventCode, "Marked">(mmcra.Get<"SampleEnable">()) |
                 CopiedBack<Mmcr1, kCpu, "Selector", "Combine", "Unit">(group.mmcr1, pmc) |
                 CopiedBack<Mmcra, kCpu, "SampleMode", "SampleEligibility">(group.mmcra)};
  const uint64_t l1_qualifier = CopiedBack<Mmcr1, kCpu, "L1Qualifier">(group.mmcr1);
  if constexpr (kCpu == Cpu::kPower8) {
    if (l1_qualifier != 0 && !internal::IsCacheEvent(event)) {
      event.code |= l1_qualifier | FieldBits<EventCode, "IsL1">(1);
    }
    if (internal::IsFabricMatch(event)) {
      const uint64_t match = Mmcr1(group.mmcr1).Get<"FabricMatch">();
      return {event.code | FieldBits<EventCode, "ThresholdStop">(match)};
    }
  } else {
    event.code |= l1_qualifier;
    if (mmcra.Get<"SdarMode">() != 2) {
      event.code |= CopiedBack<Mmcra, kCpu, "SdarMode">(group.mmcra);
    }
  }
  event.code |=
      CopiedBack<Mmcra, kCpu, "ThresholdSelect", "ThresholdStop", "ThresholdStart">(group.mmcra);
  if constexpr (kCpu == Cpu::kPower10) {
    event.code |= CopiedBack<Mmcr1, kCpu, "RadixScope">(group.mmcr1) |
                  CopiedBack<Mmcr3, kCpu, "Source">(group.mmcr3, pmc);
    if (EventCode(event.code).Get<"Unit">() == 6) {
      event.code |= CopiedBack<Mmcr2, kCpu, "L2L3Select">(group.mmcr2);
    }
    event.config1 = uint64_t{mmcra.Get<"ThresholdMantissa", kCpu>()}
                    << 2 * mmcra.Get<"ThresholdExponent", kCpu>();
  } else {
    event.code |= CopiedBack<Mmcra, kCpu, "ThresholdMantissa", "ThresholdExponent">(group.mmcra);
  }
  return event;
}

}  // namespace

Event ExplainCounter(Cpu cpu, const Group& group, int pmc) {
  if (pmc < 1 || pmc > kCounters) return {};
  if (pmc > kProgrammableCounters) return {pmc == 5 ? internal::kPmc5Code : internal::kPmc6Code};
  if (cpu == Cpu::kPower8) return Explain<Cpu::kPower8>(group, pmc);
  if (cpu == Cpu::kPower9) return Explain<Cpu::kPower9>(group, pmc);
  return Explain<Cpu::kPower10>(group, pmc);
}

}  // namespace pmukit::ebb
