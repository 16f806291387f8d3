#include "pmukit/ebb/group.h"

#include <array>
#include <bit>
#include <utility>

#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/group_rules.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb {
namespace {

using internal::FieldBits;
using internal::If;
using internal::PmcOf;

// The field of a register that has the same name as a field of the code, and takes its value.
template <typename Value, Cpu kCpu, FieldName kName>
constexpr uint64_t Copied(EventCode code, int pmc = 0) {
  return FieldBits<Value, kName, kCpu>(code.Get<kName, kCpu>(), pmc);
}

template <Cpu kCpu>
void AddCounterSettings(EventCode code, int pmc, Group& group) {
  group.mmcr1 |= Copied<Mmcr1, kCpu, "Selector">(code, pmc) |
                 Copied<Mmcr1, kCpu, "Combine">(code, pmc) | Copied<Mmcr1, kCpu, "Unit">(code, pmc);
  if constexpr (kCpu == Cpu::kPower10) group.mmcr3 |= Copied<Mmcr3, kCpu, "Source">(code, pmc);
}

// Linux ORs the shared settings of all events together. So they are merged as codes first, and
// copied to the registers once.
template <Cpu kCpu>
class SharedSettings {
 public:
  void Add(Event event) {
    using Bits = internal::Shared<kCpu>;
    const EventCode code(event.code);
    uint64_t unused =
        If(!code.Get<"Marked">(), Bits::kSampling) | If(!code.Get<"Bhrb">(), Bits::kBhrbFilter);
    if constexpr (kCpu == Cpu::kPower8) {
      const bool fabric = internal::IsFabricMatch(event);
      unused |= If(!code.Get<"IsL1">(), Bits::kL1Qualifier) | If(fabric, Bits::kThreshold);
      fabric_matches_ |= If(fabric, event.code);
    } else {
      codes_ |= If(code.Get<"SdarMode", kCpu>() == 0, FieldBits<EventCode, "SdarMode", kCpu>(2));
    }
    if constexpr (kCpu == Cpu::kPower10) {
      unused |= If(code.Get<"Unit">() != 6, Bits::kCacheEvent);
      if (std::exchange(last_config1_, event.config1) != event.config1) {
        const auto [mantissa, exponent] =
            internal::Power10Threshold(EventConfig1(event.config1).Get<"Threshold">());
        threshold_ = {threshold_.mantissa | mantissa, threshold_.exponent | exponent};
      }
    }
    codes_ |= event.code & ~unused;
  }

  void CopyTo(Group& group) const {
    const EventCode code(codes_);
    group.mmcr1 |= Copied<Mmcr1, kCpu, "L1Qualifier">(code);
    group.mmcra =
        FieldBits<Mmcra, "SampleEnable">(code.Get<"Marked">()) |
        Copied<Mmcra, kCpu, "SampleMode">(code) | Copied<Mmcra, kCpu, "SampleEligibility">(code) |
        Copied<Mmcra, kCpu, "BhrbFilter">(code) | Copied<Mmcra, kCpu, "ThresholdSelect">(code) |
        Copied<Mmcra, kCpu, "ThresholdStop">(code) | Copied<Mmcra, kCpu, "ThresholdStart">(code);
    if constexpr (kCpu == Cpu::kPower8) {
      group.mmcr1 |= FieldBits<Mmcr1, "FabricMatch">(
          internal::Joined<kCpu, "ThresholdStop", "ThresholdStart">({fabric_matches_}));
      group.mmcra |= FieldBits<Mmcra, "SdarMode">(1);
    } else {
      group.mmcra |= If(!code.Get<"Marked">(), Copied<Mmcra, kCpu, "SdarMode">(code));
    }
    if constexpr (kCpu == Cpu::kPower10) {
      group.mmcr1 |= Copied<Mmcr1, kCpu, "RadixScope">(code);
      group.mmcr2 |= Copied<Mmcr2, kCpu, "L2L3Select">(code);
      group.mmcra |= FieldBits<Mmcra, "ThresholdMantissa", kCpu>(threshold_.mantissa) |
                     FieldBits<Mmcra, "ThresholdExponent", kCpu>(threshold_.exponent) |
                     FieldBits<Mmcra, "BhrbDisable">(!code.Get<"Bhrb">());
    } else {
      group.mmcra |= Copied<Mmcra, kCpu, "ThresholdMantissa">(code) |
                     Copied<Mmcra, kCpu, "ThresholdExponent">(code);
    }
  }

 private:
  uint64_t codes_ = 0;
  uint64_t fabric_matches_ = 0;
  uint64_t last_config1_ = 0;
  internal::Threshold threshold_ = {};
};

// For PMC1.
uint64_t FreezeBits(Exclude exclude, Platform platform) {
  const bool guest = platform == Platform::kGuest;
  return FieldBits<Mmcr2, "FreezeUser">(exclude.user, 1) |
         FieldBits<Mmcr2, "FreezeIdle">(exclude.idle, 1) |
         FieldBits<Mmcr2, "FreezeKernel">(guest && exclude.kernel, 1) |
         FieldBits<Mmcr2, "FreezeHypervisor">(guest ? exclude.hypervisor : exclude.kernel, 1);
}

template <Cpu kCpu>
[[gnu::flatten]] Packed<Group, Refusal> Pack(std::span<const Event> events, uint64_t freeze_bits) {
  if (std::optional<Refusal> refusal = internal::FindRefusal<kCpu>(events)) return *refusal;
  uint32_t used = 1;  // Bit n stands for PMCn.
  for (const Event& event : events) used |= 1U << PmcOf(event);
  SharedSettings<kCpu> shared;
  std::array<uint64_t, kCounters + 1> by_counter = {};
  Group group;
  for (size_t i = 0; i < events.size(); ++i) {
    const int pmc = PmcOf(events[i]) != 0 ? PmcOf(events[i]) : std::countr_one(used);
    used |= 1U << pmc;
    group.pmcs[i] = static_cast<uint8_t>(pmc);
    group.mmcr2 |= freeze_bits >> (1 - pmc) * Mmcr2::kPlacement<"FreezeUser">.stride;
    by_counter[pmc] = events[i].code;
    shared.Add(events[i]);
  }
#pragma GCC unroll 4
  for (int pmc = 1; pmc <= kProgrammableCounters; ++pmc) {
    AddCounterSettings<kCpu>(EventCode(by_counter[pmc]), pmc, group);
  }
  shared.CopyTo(group);
  constexpr bool kIsPower10 = kCpu == Cpu::kPower10;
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
