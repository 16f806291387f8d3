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

// Adjacent fields of the code as one number.
template <Cpu kCpu, FieldName... kNames>
constexpr uint64_t Joined(Event event) {
  constexpr uint64_t kMask = kCodeMask<kCpu, kNames...>;
  return (event.code & kMask) >> std::countr_zero(kMask);
}

// The bits of each setting that all counters share. Most stay where the event's code has them, so
// that one comparison checks them all.
template <Cpu kCpu>
struct Shared {
  // From here, no shared field of the code is in the way of a fabric match or an encoded threshold.
  static constexpr int kSpare = kCpu == Cpu::kPower8 ? 50 : 45;

  static constexpr uint64_t kEbb = kCodeMask<kCpu, "Ebb">;
  static constexpr uint64_t kL1Qualifier = kCodeMask<kCpu, "L1Qualifier">;
  static constexpr uint64_t kCacheEvent = kCpu == Cpu::kPower8 ? 0
                                          : kCpu == Cpu::kPower9
                                              ? kCodeMask<kCpu, "Selector">
                                              : kCodeMask<Cpu::kPower10, "L2L3Select">;
  static constexpr uint64_t kSampling = kCodeMask<kCpu, "SampleMode", "SampleEligibility">;
  static constexpr uint64_t kThreshold =
      kCodeMask<kCpu, "ThresholdSelect", "ThresholdStop", "ThresholdStart"> |
      (kCpu == Cpu::kPower10 ? uint64_t{0x7ff} << kSpare
                             : kCodeMask<Cpu::kPower9, "ThresholdMantissa", "ThresholdExponent">);
  static constexpr uint64_t kFabricMatch = kCpu == Cpu::kPower8 ? uint64_t{0xff} << kSpare : 0;
  static constexpr uint64_t kRadixScope =
      kCpu == Cpu::kPower10 ? kCodeMask<Cpu::kPower10, "RadixScope"> : 0;
  static constexpr uint64_t kBhrbFilter = kCodeMask<kCpu, "BhrbFilter">;

  static constexpr uint64_t kInOrderOfRules[] = {kEbb,        kL1Qualifier, kCacheEvent,
                                                 kSampling,   kThreshold,   kFabricMatch,
                                                 kRadixScope, kBhrbFilter};
};

// The shared settings that some events rely on.
struct Claims {
  constexpr uint64_t ClashWith(Claims other) const {
    return (value ^ other.value) & mask & other.mask;
  }

  uint64_t mask = 0;
  uint64_t value = 0;
};

template <Cpu kCpu>
constexpr Claims ClaimsOf(Event event) {
  using Bits = Shared<kCpu>;
  const EventCode code(event.code);
  uint64_t mask = Bits::kEbb | If(code.Get<"Bhrb">(), Bits::kBhrbFilter);
  uint64_t value = event.code;
  if (PmcOf(event) > kProgrammableCounters) return {mask, value & mask};

  mask |= If(code.Get<"Marked">(), Bits::kSampling);
  if constexpr (kCpu == Cpu::kPower8) {
    mask |= If(code.Get<"IsL1">() > IsCacheEvent(event), Bits::kL1Qualifier) |
            (IsFabricMatch(event) ? Bits::kFabricMatch : Bits::kThreshold);
    value |= Joined<kCpu, "ThresholdStop", "ThresholdStart">(event) << Bits::kSpare;
  } else {
    mask |=
        If(!IsCacheEvent(event), Bits::kL1Qualifier) |
        If(code.Get<"ThresholdSelect">() != 0, Bits::kThreshold) | Bits::kRadixScope |
        If(kCpu == Cpu::kPower9 ? IsCacheEvent(event) : code.Get<"Unit">() == 6, Bits::kCacheEvent);
  }
  if constexpr (kCpu == Cpu::kPower10) {
    const Threshold threshold =
        (mask & Bits::kThreshold) != 0 ? Power10Threshold(event.config1) : Threshold();
    value = (value & ~kCodeMask<kCpu, "Source">) | (threshold.exponent << 8 | threshold.mantissa)
                                                       << Bits::kSpare;
  }
  return {mask, value & mask};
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
  const bool fixed = pmc > kProgrammableCounters;
  if (fixed & (base != kPmc5Code) & (base != kPmc6Code)) return Rule::kFixedCounter;
  if (code.Get<"Ebb">() && pmc == 0) return Rule::kEbbNeedsCounter;
  if (code.Get<"Bhrb">() > code.Get<"Ebb">()) return Rule::kBhrbNeedsEbb;
  if (fixed) return std::nullopt;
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
[[gnu::noinline]] constexpr Refusal FindClash(std::span<const Event> events, uint8_t index) {
  const Claims claims = ClaimsOf<kCpu>(events[index]);
  for (uint8_t other = 0;; ++other) {
    const uint64_t clash = claims.ClashWith(ClaimsOf<kCpu>(events[other]));
    for (size_t i = 0; i < std::size(Shared<kCpu>::kInOrderOfRules); ++i) {
      if ((clash & Shared<kCpu>::kInOrderOfRules[i]) == 0) continue;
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
      if (IsCacheEvent(event) > cache_event_on_pmc4) {
        return Refusal{Rule::kCacheEventNeedsPmc4, index, index};
      }
    }
  }
  return std::nullopt;
}

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_GROUP_RULES_H_
