#ifndef PMUKIT_EBB_GROUP_RULES_H_
#define PMUKIT_EBB_GROUP_RULES_H_

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/group.h"

// What Linux refuses.
namespace pmukit::ebb::internal {

using Rule = Refusal::Rule;

// The settings that all counters share, in the order of their rules. This is no hardware register:
// in one word, a single comparison checks them all.
inline constexpr auto kShared =
    DeclareRegister({"shared"}, {
                                    Field("Ebb", Bit(0), ""),
                                    Field("L1Qualifier", Bits(2, 1), ""),
                                    Field("CacheEvent", Bits(10, 3), ""),
                                    Field("Sampling", Bits(15, 11), ""),
                                    Field("Threshold", Bits(37, 16), ""),
                                    Field("FabricMatch", Bits(45, 38), ""),
                                    Field("RadixScope", Bit(46), ""),
                                    Field("BhrbFilter", Bits(48, 47), ""),
                                });

// The shared settings that some events rely on.
struct Claims {
  uint64_t mask = 0;
  uint64_t value = 0;

  template <FieldName kName>
  constexpr void AddIf(bool applies, uint64_t setting) {
    constexpr const Placement& kPlace = RegisterValue<kShared>::kPlacement<kName>;
    const uint64_t bits = kPlace.Mask(0) & -uint64_t{applies};
    mask |= bits;
    value |= setting << kPlace.lower.start & bits;
  }
  constexpr uint64_t ClashWith(Claims other) const {
    return (value ^ other.value) & mask & other.mask;
  }
};

// Adjacent fields of the code as one number.
template <Cpu kCpu, FieldName... kNames>
constexpr uint64_t Joined(Event event) {
  constexpr uint64_t kMask = kCodeMask<kCpu, kNames...>;
  return (event.code & kMask) >> std::countr_zero(kMask);
}

template <Cpu kCpu>
constexpr uint64_t ThresholdSettings(Event event) {
  const uint64_t control =
      Joined<kCpu, "ThresholdSelect", "ThresholdStop", "ThresholdStart">(event);
  if constexpr (kCpu == Cpu::kPower10) {
    const Threshold threshold = Power10Threshold(event.config1);
    return control << 11 | threshold.exponent << 8 | threshold.mantissa;
  } else {
    return control << 11 | Joined<kCpu, "ThresholdMantissa", "ThresholdExponent">(event);
  }
}

template <Cpu kCpu>
constexpr Claims ClaimsOf(Event event) {
  const EventCode code(event.code);
  Claims claims;
  bool uses_l1 = !IsCacheEvent(event);
  bool uses_threshold = code.Get<"ThresholdSelect">() != 0;
  if constexpr (kCpu == Cpu::kPower8) {
    uses_l1 &= code.Get<"IsL1">();
    uses_threshold = !IsFabricMatch(event);
    claims.AddIf<"FabricMatch">(!uses_threshold,
                                Joined<kCpu, "ThresholdStop", "ThresholdStart">(event));
  } else if constexpr (kCpu == Cpu::kPower9) {
    claims.AddIf<"CacheEvent">(IsCacheEvent(event), code.Get<"Selector">());
  } else {
    claims.AddIf<"CacheEvent">(code.Get<"Unit">() == 6, code.Get<"L2L3Select">());
    claims.AddIf<"RadixScope">(true, code.Get<"RadixScope">());
  }
  claims.AddIf<"L1Qualifier">(uses_l1, code.Get<"L1Qualifier">());
  claims.AddIf<"Sampling">(code.Get<"Marked">(),
                           Joined<kCpu, "SampleMode", "SampleEligibility">(event));
  claims.AddIf<"Threshold">(uses_threshold, ThresholdSettings<kCpu>(event));
  // The fixed counters use none of the above. Which events those are cannot be predicted.
  claims.mask &= -uint64_t{PmcOf(event) <= kProgrammableCounters};
  claims.value &= claims.mask;
  claims.AddIf<"Ebb">(true, code.Get<"Ebb">());
  claims.AddIf<"BhrbFilter">(code.Get<"Bhrb">(), code.Get<"BhrbFilter">());
  return claims;
}

// Bit n is set if the sampling fields may not hold n.
constexpr uint32_t ReservedSampling(Cpu cpu) {
  uint32_t reserved = 1U << (cpu == Cpu::kPower9 ? 0x0c : 0x10);
  for (const int value : {0x05, 0x09, 0x0d, 0x19, 0x1a, 0x1d, 0x1e}) reserved |= 1U << value;
  for (int value = 3; value < 32; value += 4) reserved |= 1U << value;
  return reserved;
}

// The first rule that the event breaks by itself.
template <Cpu kCpu>
constexpr std::optional<Rule> BrokenRule(Event event) {
  const EventCode code(event.code);
  constexpr uint64_t kKnownBits = KnownCodeBits(kCpu);
  if ((event.code & ~kKnownBits) != 0) return Rule::kUnknownBits;
  const int pmc = PmcOf(event);
  if (pmc > kCounters) return Rule::kNoSuchCounter;
  const uint64_t base = event.code & ~kLinuxBits;
  if ((pmc > kProgrammableCounters) & (base != kPmc5Code) & (base != kPmc6Code)) {
    return Rule::kFixedCounter;
  }
  if (code.Get<"Ebb">() && pmc == 0) return Rule::kEbbNeedsCounter;
  if (code.Get<"Bhrb">() > code.Get<"Ebb">()) return Rule::kBhrbNeedsEbb;
  if constexpr (kCpu == Cpu::kPower8) {
    if ((Joined<kCpu, "L1Qualifier", "IsL1">(event) != 0) & IsCacheEvent(event)) {
      return Rule::kCacheSelect;
    }
  } else {
    constexpr uint32_t kReserved = ReservedSampling(kCpu);
    if ((kReserved >> Joined<kCpu, "SampleMode", "SampleEligibility">(event) & 1) != 0) {
      return Rule::kReservedSampling;
    }
    if (code.Get<"ThresholdStart">() == 15 || code.Get<"ThresholdStop">() == 15) {
      return Rule::kReservedThreshold;
    }
  }
  if constexpr (kCpu != Cpu::kPower10) {
    const bool checked =
        kCpu == Cpu::kPower8 ? !IsFabricMatch(event) : code.Get<"ThresholdSelect">() != 0;
    if (checked & (code.Get<"ThresholdExponent">() != 0) & (code.Get<"ThresholdMantissa">() < 32)) {
      return Rule::kThresholdMantissa;
    }
  }
  return std::nullopt;
}

// Event `index` is known to clash with an earlier one: finds which, and in what.
template <Cpu kCpu>
constexpr Refusal FindClash(std::span<const Event> events, uint8_t index) {
  const Claims claims = ClaimsOf<kCpu>(events[index]);
  for (uint8_t other = 0;; ++other) {
    const uint64_t clash = claims.ClashWith(ClaimsOf<kCpu>(events[other]));
    for (size_t i = 0; i < kShared.fields.size(); ++i) {
      if ((clash & kShared.fields[i].placement.Mask(0)) == 0) continue;
      return {static_cast<Rule>(static_cast<size_t>(Rule::kEbbDiffers) + i), index, other};
    }
  }
}

template <Cpu kCpu>
constexpr std::optional<Refusal> FindRefusal(std::span<const Event> events) {
  Claims claims;
  std::array<uint8_t, kCounters + 1> owners = {};  // By counter: one more than the event's index.
  int programmable = 0;
  bool cache_event_on_pmc4 = false;
  // The seventh event is always refused, so a byte holds the index.
  for (size_t i = 0; i < events.size(); ++i) {
    const auto index = static_cast<uint8_t>(i);
    const Event event = events[i];
    if (const std::optional<Rule> rule = BrokenRule<kCpu>(event)) {
      return Refusal{*rule, index, index};
    }
    const int pmc = PmcOf(event);
    if (owners[pmc] != 0 && pmc != 0) {
      return Refusal{Rule::kCounterTaken, index, static_cast<uint8_t>(owners[pmc] - 1)};
    }
    owners[pmc] = index + 1;
    programmable += pmc <= kProgrammableCounters;
    if (programmable > kProgrammableCounters) return Refusal{Rule::kTooManyEvents, index, index};
    const Claims own = ClaimsOf<kCpu>(event);
    if (own.ClashWith(claims) != 0) return FindClash<kCpu>(events, index);
    claims = {claims.mask | own.mask, claims.value | own.value};
    if constexpr (kCpu == Cpu::kPower9) {
      cache_event_on_pmc4 |= IsCacheEvent(event) & (pmc == 4);
      if (IsCacheEvent(event) > cache_event_on_pmc4)
        return Refusal{Rule::kCacheEventNeedsPmc4, index, index};
    }
  }
  return std::nullopt;
}

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_GROUP_RULES_H_
