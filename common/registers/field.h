#ifndef PMUKIT_COMMON_REGISTERS_FIELD_H_
#define PMUKIT_COMMON_REGISTERS_FIELD_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "pmukit/common/registers/generation_set.h"

namespace pmukit {

// Adjacent bits. Write one with Bit, Bits, BitFromTop or BitsFromTop.
struct BitRange {
  int start = 0;  // The lowest number, counted from the least significant bit unless `from_top`.
  int width = 0;
  bool from_top = false;

  constexpr uint64_t ones() const { return width == 0 ? 0 : ~uint64_t{0} >> (64 - width); }
  friend constexpr bool operator==(const BitRange&, const BitRange&) = default;
};

constexpr BitRange Bits(int high, int low) { return {low, high - low + 1}; }
constexpr BitRange Bit(int bit) { return Bits(bit, bit); }

// IBM's numbering: bit 0 is the most significant bit of the register.
constexpr BitRange BitsFromTop(int first, int last) { return {first, last - first + 1, true}; }
constexpr BitRange BitFromTop(int bit) { return BitsFromTop(bit, bit); }

// Where a field is and how its value is stored. `index` picks one of a repeated field, and must
// satisfy HasIndex. In a declared register, no range counts from the top.
struct Placement {
  BitRange lower = {};
  BitRange upper = {};  // Empty unless the field has two pieces.
  uint64_t scale = 1;   // The register holds the value divided by this.
  int count = 1;
  int stride = 0;
  int first_index = 0;

  constexpr bool HasIndex(int index) const {
    return index >= first_index && index < first_index + count;
  }
  [[gnu::always_inline]] constexpr int Shift(BitRange piece, int index) const {
    return piece.start + ((index - first_index) * stride);
  }
  [[gnu::always_inline]] constexpr uint64_t Mask(int index) const {
    return Place(lower, ~uint64_t{0}, index) | Place(upper, ~uint64_t{0}, index);
  }
  constexpr uint64_t max_value() const {
    return Bits(lower.width + upper.width - 1, 0).ones() * scale;
  }

  [[gnu::always_inline]] constexpr uint64_t Get(uint64_t raw, int index) const {
    const uint64_t value = (raw >> Shift(lower, index) & lower.ones()) * scale;
    if (upper.width == 0) return value;
    return value + ((raw >> Shift(upper, index) & upper.ones()) * (scale << lower.width));
  }

  constexpr bool Fits(uint64_t value) const { return value <= max_value() && value % scale == 0; }

  // Needs Fits(value).
  [[gnu::always_inline]] constexpr uint64_t Put(uint64_t raw, uint64_t value, int index) const {
    const uint64_t stored = value / scale;
    raw = (raw & ~Mask(index)) | Place(lower, stored, index);
    return upper.width == 0 ? raw : raw | Place(upper, stored >> lower.width, index);
  }

  friend constexpr bool operator==(const Placement&, const Placement&) = default;

 private:
  [[gnu::always_inline]] constexpr uint64_t Place(BitRange piece, uint64_t bits, int index) const {
    return piece.width == 0 ? 0 : (bits & piece.ones()) << Shift(piece, index);
  }
};

struct NamedValue {
  uint64_t value;
  std::string_view name;
};

// One line of a register's declaration:
//   Field("MaxCnt", Bits(15, 0), "Sampling period").UpperBits(Bits(26, 20)).Scaled(16)
class Field {
  // Clang needs this before the constant expressions that call it.
  constexpr Field Changed(auto change) const {
    Field copy = *this;
    change(copy);
    return copy;
  }

 public:
  constexpr Field(std::string_view name, BitRange bits, std::string_view meaning)
      : name(name), meaning(meaning), placement{.lower = bits} {}

  // The more significant piece of a field in two pieces.
  constexpr Field UpperBits(BitRange bits) const {
    return Changed([&](Field& field) { field.placement.upper = bits; });
  }
  constexpr Field Scaled(uint64_t scale) const {
    return Changed([&](Field& field) { field.placement.scale = scale; });
  }
  // `count` copies, numbered from `first_index`. Each is `stride` bit numbers after the one before,
  // in the numbering of the field's bits; the stride may be negative.
  constexpr Field Repeated(int count, int stride, int first_index = 0) const {
    return Changed([&](Field& field) {
      field.placement.count = count;
      field.placement.stride = stride;
      field.placement.first_index = first_index;
    });
  }
  constexpr Field Values(std::span<const NamedValue> names) const {
    return Changed([&](Field& field) { field.values = names; });
  }
  constexpr Field Only(GenerationSet some) const {
    return Changed([&](Field& field) { field.generations = some; });
  }
  // For addresses and masks, which read better in hex.
  constexpr Field InHex() const {
    return Changed([](Field& field) { field.hex = true; });
  }

  std::string_view name;
  std::string_view meaning;
  Placement placement;
  std::span<const NamedValue> values;
  GenerationSet generations = GenerationSet::All();
  bool hex = false;
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_REGISTERS_FIELD_H_
