#ifndef PMUKIT_COMMON_ACCESS_WAITER_H_
#define PMUKIT_COMMON_ACCESS_WAITER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"

namespace pmukit::internal {

// An address, in terms of the registers that a clock's sample found. They have DWARF's numbers.
struct AddressFormula {
  static constexpr uint8_t kInstructionPointer = 16;

  enum class Width : uint8_t { kWhole, kLowHalf, kSignedLowHalf };
  struct Part {
    uint8_t gpr;
    Width width;
    uint64_t factor;
  };

  uint64_t ValueIn(std::span<const uint64_t, kInstructionPointer + 1> registers) const {
    uint64_t sum = constant;
    for (const auto& [gpr, width, factor] : parts) {
      const uint64_t whole = registers[gpr];
      sum += factor * (width == Width::kWhole     ? whole
                       : width == Width::kLowHalf ? static_cast<uint32_t>(whole)
                                                  : int64_t{static_cast<int32_t>(whole)});
    }
    return sum;
  }

  uint64_t constant = 0;
  absl::InlinedVector<Part, 2> parts = {};
};

// The instruction for which a clock's sample waited. An interrupt is taken once the oldest
// instruction has finished, so the sample itself falls on the next one.
struct Waiter {
  enum class Kind : uint8_t {
    kUnknown,
    kWithoutCode,
    kNoAccess,  // It is one of several, none of which touches memory.
    kKnown,
  };

  // A pointer that stays in memory: on the stack, as without optimisation, or in a global.
  struct Slot {
    AddressFormula address;
    uint8_t gpr = 0;     // It has the pointer, or had it.
    int64_t offset = 0;  // From the pointer to the waiter's own address.
  };

  bool accesses() const { return loads || stores; }

  Kind kind = Kind::kUnknown;
  // From the sampled instruction to it, and to the start of its block, in bytes.
  int64_t distance = 0;
  int64_t block_distance = 0;
  // Of its operand in memory.
  bool loads = false;
  bool stores = false;
  bool is_locked = false;
  uint16_t bytes = 0;
  std::optional<AddressFormula> address = {};
  // Where a load has overwritten its own address: the register with what it loaded, if that can be
  // a pointer, and the one with the start of the array that it indexed.
  std::optional<uint8_t> loaded = {};
  std::optional<uint8_t> array = {};
  std::optional<AddressFormula> next_address = {};  // After a step such as `i = next[i]`.
  bool has_lost_address = false;
  std::optional<Slot> lost_slot = {};  // Where that address came from.
  std::optional<Slot> seen_slot = {};  // One whose pointer the sample's registers show.
  bool is_in_leaf = false;  // Its function leaves its return address on top of the stack.
  bool walks = false;  // It is a step such as `p = p->next`, so the next one cannot overlap it.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_WAITER_H_
