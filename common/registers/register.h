#ifndef PMUKIT_COMMON_REGISTERS_REGISTER_H_
#define PMUKIT_COMMON_REGISTERS_REGISTER_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "pmukit/common/registers/field.h"
#include "pmukit/common/registers/generation_set.h"

namespace pmukit {

struct RegisterInfo {
  std::string_view name;
  int width = 64;
  std::string_view location = {};  // Such as "MSR 0xc0011033".
  std::string_view meaning = {};
  GenerationSet generations = GenerationSet::All();
};

// The run-time description of a register: a view of its declaration.
struct Register : RegisterInfo {
  std::span<const Field> fields;
};

template <size_t kFieldCount>
struct RegisterDeclaration {
  RegisterInfo info;
  std::array<Field, kFieldCount> fields;

  constexpr Register description() const { return {info, fields}; }
};

namespace internal {

// None of these is constexpr, so reaching one stops the compiler, which then shows its name.
void RegisterWidthIsNot1To64();
void FieldIsEmptyOrBeyondTheRegister();
void FieldScaleIsZeroOrOverflows();
void FieldsOverlap();
void FieldNameIsUsedTwice();
void NamedValueDoesNotFitItsField();

consteval Placement CountFromBottom(Placement placement, int width) {
  if (placement.lower.from_top) placement.stride = -placement.stride;
  for (BitRange* piece : {&placement.lower, &placement.upper}) {
    if (piece->from_top) *piece = {width - piece->start - piece->width, piece->width};
  }
  return placement;
}

// The bits of all copies of the field, which is checked on the way.
consteval uint64_t CheckedMask(const Field& field, int width) {
  const Placement& place = field.placement;
  if (place.lower.width < 1 || place.upper.width < 0 || place.count < 1) {
    FieldIsEmptyOrBeyondTheRegister();
  }
  uint64_t owned = 0;
  for (int index = place.first_index; place.HasIndex(index); ++index) {
    for (const BitRange piece : {place.lower, place.upper}) {
      if (piece.width == 0) continue;
      const int shift = place.Shift(piece, index);
      if (shift < 0 || shift + piece.width > width) FieldIsEmptyOrBeyondTheRegister();
      if ((owned & piece.ones() << shift) != 0) FieldsOverlap();
      owned |= piece.ones() << shift;
    }
  }
  const int scale_bits = 64 - std::countl_zero(place.scale - 1);
  if (place.lower.width + place.upper.width + scale_bits > 64) FieldScaleIsZeroOrOverflows();
  for (const NamedValue& named : field.values) {
    if (!place.Fits(named.value)) NamedValueDoesNotFitItsField();
  }
  return owned;
}

}  // namespace internal

// Declares a register; keep the result in an `inline constexpr` variable. It does not compile if a
// field leaves the register, or if two fields of one generation share a bit or a name.
template <size_t kFieldCount>
consteval RegisterDeclaration<kFieldCount> DeclareRegister(const RegisterInfo& info,
                                                           const Field (&declared)[kFieldCount]) {
  if (info.width < 1 || info.width > 64) internal::RegisterWidthIsNot1To64();
  std::array<Field, kFieldCount> fields = std::to_array(declared);
  std::array<uint64_t, kFieldCount> masks{};
  for (size_t i = 0; i < kFieldCount; ++i) {
    fields[i].placement = internal::CountFromBottom(fields[i].placement, info.width);
    fields[i].generations = fields[i].generations & info.generations;
    masks[i] = internal::CheckedMask(fields[i], info.width);
    for (size_t j = 0; j < i; ++j) {
      if ((fields[i].generations & fields[j].generations).empty()) continue;
      if ((masks[i] & masks[j]) != 0) internal::FieldsOverlap();
      if (fields[i].name == fields[j].name) internal::FieldNameIsUsedTwice();
    }
  }
  return {info, fields};
}

}  // namespace pmukit

#endif  // PMUKIT_COMMON_REGISTERS_REGISTER_H_
