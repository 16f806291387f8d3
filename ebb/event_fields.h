#ifndef PMUKIT_EBB_EVENT_FIELDS_H_
#define PMUKIT_EBB_EVENT_FIELDS_H_

#include <algorithm>
#include <bit>
#include <cstdint>

#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb::internal {

// The bits of one field that hold `value`, which must fit.
template <typename Value, FieldName kName, auto... kCpu>
constexpr uint64_t FieldBits(uint64_t value, int index = 0) {
  constexpr const Placement& kPlace = Value::template kPlacement<kName, kCpu...>;
  return value << kPlace.Shift(kPlace.lower, index);
}

constexpr uint64_t If(bool condition, uint64_t bits) { return bits & -uint64_t{condition}; }

// The bits of some fields of an event code.
template <Cpu kCpu, FieldName... kNames>
inline constexpr uint64_t kCodeMask = (EventCode::kPlacement<kNames, kCpu>.Mask(0) | ...);

constexpr uint64_t KnownCodeBits(Cpu cpu) {
  uint64_t bits = 0;
  for (const Field& field : kEventCode.fields) {
    if (field.generations.contains(cpu)) bits |= field.placement.Mask(0);
  }
  return bits;
}

inline constexpr uint64_t kLinuxBits = kCodeMask<Cpu::kPower9, "Ebb", "Bhrb", "BhrbFilter">;
inline constexpr uint64_t kPmc5Code = 0x500fa;
inline constexpr uint64_t kPmc6Code = 0x600f4;

constexpr int PmcOf(Event event) { return static_cast<int>(EventCode(event.code).Get<"Pmc">()); }

// An event of the L2 or L3 cache.
constexpr bool IsCacheEvent(Event event) { return EventCode(event.code).Get<"Unit">() - 6 < 4; }

// POWER8: PM_MRK_FAB_RSP_MATCH and its _CYC twin keep a fabric response in the threshold fields.
constexpr bool IsFabricMatch(Event event) {
  const uint64_t base = event.code & kCodeMask<Cpu::kPower8, "Pmc", "Unit", "Selector"> & ~1U;
  return base == 0x30056 || base == 0x4f052;
}

struct Threshold {
  uint64_t mantissa;
  uint64_t exponent;
};

// Rounds down to an 8-bit mantissa times a power of 4.
constexpr Threshold Power10Threshold(uint64_t value) {
  value = std::min<uint64_t>(value, 261120);
  const uint64_t exponent = (std::bit_width(value | 0x80) - 7) / 2;
  return {value >> 2 * exponent, exponent};
}

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_EVENT_FIELDS_H_
