#ifndef PMUKIT_COMMON_REGISTERS_REGISTER_VALUE_H_
#define PMUKIT_COMMON_REGISTERS_REGISTER_VALUE_H_

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

#include "pmukit/common/registers/field.h"
#include "pmukit/common/registers/generation_set.h"

namespace pmukit {

// A string literal as a template argument.
template <size_t kSize>
struct FieldName {
  consteval FieldName(const char (&text)[kSize]) {  // NOLINT(*-explicit-*)
    std::copy_n(text, kSize, characters);
  }
  constexpr std::string_view view() const { return {characters, kSize - 1}; }

  char characters[kSize] = {};
};

namespace internal {

// Not constexpr: reaching one stops the compiler, which then shows its name.
void RegisterHasNoSuchField();
void FieldDiffersByGenerationSoNameOne();

consteval Placement FindPlacement(std::span<const Field> fields, std::string_view name,
                                  auto... generation) {
  std::optional<Placement> found;
  for (const Field& field : fields) {
    if (field.name != name || !(field.generations.contains(generation) && ...)) continue;
    if (found && *found != field.placement) FieldDiffersByGenerationSoNameOne();
    found = field.placement;
  }
  if (!found) RegisterHasNoSuchField();
  return *found;
}

consteval GenerationSet FindGenerations(std::span<const Field> fields, std::string_view name) {
  GenerationSet found = GenerationSet::None();
  for (const Field& field : fields) {
    if (field.name == name) found = found | field.generations;
  }
  if (found.empty()) RegisterHasNoSuchField();
  return found;
}

template <uint64_t kMaxValue>
using FieldType =
    std::conditional_t<kMaxValue == 1, bool,
                       std::conditional_t<kMaxValue <= UINT32_MAX, uint32_t, uint64_t>>;

}  // namespace internal

// A value of a declared register. Fields are found by name at compile time, so each accessor is a
// shift and a mask, and a misspelt name does not compile:
//
//   using OpCtl = RegisterValue<kOpCtl>;
//   bool valid = OpCtl(raw).Get<"Val">();
//   std::optional<OpCtl> ctl = OpCtl().With<"MaxCnt", Generation::kZen4>(100000);
//
// A generation after the name is needed where the field's bits depend on it.
template <const auto& kDeclaration>
class RegisterValue {
 public:
  using Raw = std::conditional_t<kDeclaration.info.width <= 32, uint32_t, uint64_t>;

  template <FieldName kName, auto... kGeneration>
  static constexpr Placement kPlacement =
      internal::FindPlacement(kDeclaration.fields, kName.view(), kGeneration...);

  // Whether the generation has the field. The accessors below do not ask.
  template <FieldName kName>
  static constexpr bool Has(auto generation) {
    return internal::FindGenerations(kDeclaration.fields, kName.view()).contains(generation);
  }

  constexpr RegisterValue() = default;
  constexpr explicit RegisterValue(Raw raw) : raw_(raw) {}

  constexpr Raw raw() const { return raw_; }

  // A bool, uint32_t or uint64_t, whichever is the first to hold the field. Scaling is undone.
  template <FieldName kName, auto... kGeneration>
  constexpr auto Get() const {
    constexpr const Placement& kPlace = kPlacement<kName, kGeneration...>;
    static_assert(kPlace.count == 1, "a repeated field needs an index");
    return static_cast<internal::FieldType<kPlace.max_value()>>(kPlace.Get(raw_, 0));
  }

  // One of a repeated field. Empty if it has no such index.
  template <FieldName kName, auto... kGeneration>
  constexpr auto Get(int index) const {
    constexpr const Placement& kPlace = kPlacement<kName, kGeneration...>;
    using Type = internal::FieldType<kPlace.max_value()>;
    return kPlace.HasIndex(index) ? std::optional(static_cast<Type>(kPlace.Get(raw_, index)))
                                  : std::nullopt;
  }

  // A copy with the field changed. Empty if the value does not fit exactly.
  template <FieldName kName, auto... kGeneration>
  [[nodiscard]] constexpr std::optional<RegisterValue> With(uint64_t value) const {
    static_assert(kPlacement<kName, kGeneration...>.count == 1, "a repeated field needs an index");
    return With<kName, kGeneration...>(0, value);
  }

  template <FieldName kName, auto... kGeneration>
  [[nodiscard]] constexpr std::optional<RegisterValue> With(int index, uint64_t value) const {
    constexpr const Placement& kPlace = kPlacement<kName, kGeneration...>;
    if (!kPlace.HasIndex(index) || !kPlace.Fits(value)) return std::nullopt;
    return RegisterValue(static_cast<Raw>(kPlace.Put(raw_, value, index)));
  }

  // A copy with a one-bit field changed, which cannot fail.
  template <FieldName kName, auto... kGeneration>
  [[nodiscard]] constexpr RegisterValue WithFlag(std::same_as<bool> auto set) const {
    constexpr const Placement& kPlace = kPlacement<kName, kGeneration...>;
    static_assert(kPlace.max_value() == 1 && kPlace.count == 1, "the field is not one bit");
    return RegisterValue(static_cast<Raw>((raw_ & ~kPlace.Mask(0)) | (set ? kPlace.Mask(0) : 0)));
  }

  friend constexpr bool operator==(RegisterValue, RegisterValue) = default;

 private:
  Raw raw_ = 0;
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_REGISTERS_REGISTER_VALUE_H_
