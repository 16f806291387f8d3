#include "pmukit/ebb/group.h"

#include <bit>

#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/group_rules.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb {
namespace {

using internal::FieldBits;
using internal::PmcOf;

// The field of a register that has the same name as a field of the code, and takes its value.
template <typename Value, Cpu kCpu, FieldName kName>
constexpr uint64_t Copied(EventCode code, int pmc = 0) {
  return FieldBits<Value, kName, kCpu>(code.Get<kName, kCpu>(), pmc);
}

constexpr uint64_t If(bool condition, uint64_t bits) { return bits & -uint64_t{condition}; }

template <Cpu kCpu>
void AddCounterSettings(EventCode code, int pmc, Group& group) {
  group.mmcr1 |= Copied<Mmcr1, kCpu, "Selector">(code, pmc) |
                 Copied<Mmcr1, kCpu, "Combine">(code, pmc) | Copied<Mmcr1, kCpu, "Unit">(code, pmc);
  if constexpr (kCpu == Cpu::kPower10) group.mmcr3 |= Copied<Mmcr3, kCpu, "Source">(code, pmc);
}

template <Cpu kCpu>
uint64_t ThresholdBits(Event event) {
  const EventCode code(event.code);
  const uint64_t control = Copied<Mmcra, kCpu, "ThresholdSelect">(code) |
                           Copied<Mmcra, kCpu, "ThresholdStop">(code) |
                           Copied<Mmcra, kCpu, "ThresholdStart">(code);
  if constexpr (kCpu == Cpu::kPower10) {
    const internal::Threshold threshold =
        internal::Power10Threshold(EventConfig1(event.config1).Get<"Threshold">());
    return control | FieldBits<Mmcra, "ThresholdMantissa", kCpu>(threshold.mantissa) |
           FieldBits<Mmcra, "ThresholdExponent", kCpu>(threshold.exponent);
  } else {
    return control | Copied<Mmcra, kCpu, "ThresholdMantissa">(code) |
           Copied<Mmcra, kCpu, "ThresholdExponent">(code);
  }
}

template <Cpu kCpu>
void AddSharedSettings(Event event, Group& group) {
  const EventCode code(event.code);
  group.mmcra |= If(code.Get<"Marked">(), FieldBits<Mmcra, "SampleEnable">(1) |
                                              Copied<Mmcra, kCpu, "SampleMode">(code) |
                                              Copied<Mmcra, kCpu, "SampleEligibility">(code));
  group.mmcra |= If(code.Get<"Bhrb">(), Copied<Mmcra, kCpu, "BhrbFilter">(code));
  if constexpr (kCpu == Cpu::kPower8) {
    const bool fabric = internal::IsFabricMatch(event);
    const uint64_t match = internal::Joined<kCpu, "ThresholdStop", "ThresholdStart">(event);
    group.mmcr1 |= If(code.Get<"IsL1">(), Copied<Mmcr1, kCpu, "L1Qualifier">(code)) |
                   If(fabric, FieldBits<Mmcr1, "FabricMatch">(match));
    group.mmcra |= If(!fabric, ThresholdBits<kCpu>(event)) | FieldBits<Mmcra, "SdarMode">(1);
  } else {
    const uint32_t sdar_mode = code.Get<"SdarMode", kCpu>();
    group.mmcr1 |= Copied<Mmcr1, kCpu, "L1Qualifier">(code);
    group.mmcra |=
        ThresholdBits<kCpu>(event) | FieldBits<Mmcra, "SdarMode">(sdar_mode == 0 ? 2 : sdar_mode);
  }
  if constexpr (kCpu == Cpu::kPower10) {
    group.mmcr1 |= Copied<Mmcr1, kCpu, "RadixScope">(code);
    group.mmcr2 |= If(code.Get<"Unit">() == 6, Copied<Mmcr2, kCpu, "L2L3Select">(code));
  }
}

// For PMC1.
uint64_t FreezeBits(Exclude exclude, Platform platform) {
  const bool guest = platform == Platform::kGuest;
  return FieldBits<Mmcr2, "FreezeUser">(exclude.user, 1) |
         FieldBits<Mmcr2, "FreezeIdle">(exclude.idle, 1) |
         FieldBits<Mmcr2, "FreezeKernel">(guest && exclude.kernel, 1) |
         FieldBits<Mmcr2, "FreezeHypervisor">(guest ? exclude.hypervisor : exclude.kernel, 1);
}

template <Cpu kCpu>
Packed<Group, Refusal> Pack(std::span<const Event> events, uint64_t freeze_bits) {
  if (std::optional<Refusal> refusal = internal::FindRefusal<kCpu>(events)) return *refusal;
  uint32_t used = 1;  // Bit n stands for PMCn.
  uint64_t all_codes = 0;
  for (const Event& event : events) {
    used |= 1U << PmcOf(event);
    all_codes |= event.code;
  }
  Group group;
  for (size_t i = 0; i < events.size(); ++i) {
    const int pmc = PmcOf(events[i]) != 0 ? PmcOf(events[i]) : std::countr_one(used);
    used |= 1U << pmc;
    group.pmcs[i] = static_cast<uint8_t>(pmc);
    group.mmcr2 |= freeze_bits >> (1 - pmc) * Mmcr2::kPlacement<"FreezeUser">.stride;
    AddCounterSettings<kCpu>(EventCode(If(pmc <= kProgrammableCounters, events[i].code)),
                             ((pmc - 1) % kProgrammableCounters) + 1, group);
    AddSharedSettings<kCpu>(events[i], group);
  }
  if (kCpu != Cpu::kPower8 && EventCode(all_codes).Get<"Marked">()) {
    group.mmcra &= ~Mmcra::kPlacement<"SdarMode">.Mask(0);
  }
  constexpr bool kIsPower10 = kCpu == Cpu::kPower10;
  group.mmcra |= FieldBits<Mmcra, "BhrbDisable">(kIsPower10 && !EventCode(all_codes).Get<"Bhrb">());
  group.mmcr0 = Mmcr0()
                    .WithFlag<"PMC1CE">((used & 2) != 0)
                    .WithFlag<"PMCjCE">(used >> 2 != 0)
                    .WithFlag<"FC56">(used >> 5 == 0)
                    .WithFlag<"PMCCEXT">(kIsPower10)
                    .WithFlag<"C56RUN">(kIsPower10)
                    .raw();
  return group;
}

}  // namespace

Packed<Group, Refusal> PackGroup(Cpu cpu, std::span<const Event> events, Exclude exclude,
                                 Platform platform) {
  const uint64_t freeze_bits = FreezeBits(exclude, platform);
  if (cpu == Cpu::kPower8) return Pack<Cpu::kPower8>(events, freeze_bits);
  if (cpu == Cpu::kPower9) return Pack<Cpu::kPower9>(events, freeze_bits);
  return Pack<Cpu::kPower10>(events, freeze_bits);
}

}  // namespace pmukit::ebb
