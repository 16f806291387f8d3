#include "pmukit/common/registers/codec.h"

#include <algorithm>
#include <bit>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"

namespace pmukit {
namespace {

void AppendRange(std::string& text, int low, int width) {
  if (!text.empty()) text += ',';
  if (width > 1) absl::StrAppend(&text, low + width - 1, ":");
  absl::StrAppend(&text, low);
}

std::vector<FieldInstance> InstancesOf(const Field& field) {
  std::vector<FieldInstance> instances;
  const Placement& place = field.placement;
  for (int index = place.first_index; place.HasIndex(index); ++index) {
    instances.push_back(
        {&field, index,
         place.count == 1 ? std::string(field.name) : absl::StrCat(field.name, index)});
  }
  return instances;
}

// The generations in which the register has a field of this name.
GenerationSet GenerationsWithField(const Register& description, std::string_view name) {
  GenerationSet having = GenerationSet::None();
  for (const Field& field : description.fields) {
    for (const FieldInstance& instance : InstancesOf(field)) {
      if (internal::SameName(name, instance.name)) having = having | field.generations;
    }
  }
  return having;
}

absl::StatusOr<FieldInstance> FindField(const RegisterLayout& layout, std::string_view name) {
  const GenerationSet having = GenerationsWithField(*layout.description, name);
  if (!having.empty() && !having.contains(layout.generation)) {
    return absl::NotFoundError(absl::StrCat(layout.name(), " has no ", name, " on ",
                                            layout.generation_name(), "; it is on ",
                                            internal::DescribeGenerations(*layout.family, having)));
  }
  const std::vector<FieldInstance> fields = FieldsOf(layout);
  std::vector<std::string> names(fields.size());
  std::ranges::transform(fields, names.begin(), &FieldInstance::name);
  PMUKIT_ASSIGN_OR_RETURN(const size_t index,
                          internal::FindName(layout.name() + " field", name, names));
  return fields[index];
}

absl::StatusOr<uint64_t> ParseFieldValue(const FieldInstance& instance, std::string_view text) {
  absl::StatusOr<uint64_t> number = internal::ParseNumber(text);
  if (number.ok()) return number;
  const std::span<const NamedValue> values = instance.field->values;
  if (values.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(instance.name, ": ", number.status().message()));
  }
  std::vector<std::string> names(values.size());
  std::ranges::transform(values, names.begin(), &NamedValue::name);
  PMUKIT_ASSIGN_OR_RETURN(const size_t index,
                          internal::FindName(instance.name + " value", text, names));
  return values[index].value;
}

absl::Status DoesNotFit(const FieldInstance& instance, uint64_t value) {
  const Placement& place = instance.field->placement;
  const std::string start = absl::StrCat(instance.name, "=", value, " does not fit: ");
  if (value > place.max_value()) {
    return absl::OutOfRangeError(absl::StrCat(start, "the most is ", place.max_value()));
  }
  const uint64_t below = value - (value % place.scale);
  return absl::InvalidArgumentError(absl::StrCat(start, "it must be a multiple of ", place.scale,
                                                 ", such as ", below, " or ", below + place.scale));
}

}  // namespace

std::string FieldInstance::bits() const {
  const Placement& place = field->placement;
  std::string text;
  for (const BitRange piece : {place.upper, place.lower}) {
    if (piece.width != 0) AppendRange(text, place.Shift(piece, index), piece.width);
  }
  return text;
}

std::string internal::DescribeBits(uint64_t mask) {
  std::string text;
  while (mask != 0) {
    const int above = std::countl_zero(mask);
    const int width = std::countl_one(mask << above);
    const int low = 64 - above - width;
    AppendRange(text, low, width);
    mask &= (uint64_t{1} << low) - 1;
  }
  return text;
}

std::string_view FieldInstance::NameOf(uint64_t value) const {
  const auto named = std::ranges::find(field->values, value, &NamedValue::value);
  return named == field->values.end() ? std::string_view() : named->name;
}

std::vector<FieldInstance> FieldsOf(const RegisterLayout& layout) {
  std::vector<FieldInstance> fields;
  for (const Field& field : layout.description->fields) {
    if (!field.generations.contains(layout.generation)) continue;
    std::ranges::move(InstancesOf(field), std::back_inserter(fields));
  }
  std::ranges::sort(fields, {}, [](const FieldInstance& instance) {
    return instance.field->placement.Shift(instance.field->placement.lower, instance.index);
  });
  return fields;
}

uint64_t UnownedBits(const RegisterLayout& layout, uint64_t raw) {
  for (const FieldInstance& instance : FieldsOf(layout)) {
    raw &= ~instance.field->placement.Mask(instance.index);
  }
  return raw;
}

absl::Status CheckFits(const RegisterLayout& layout, uint64_t raw) {
  const int width = layout.description->width;
  if (raw <= Bits(width - 1, 0).ones()) return absl::OkStatus();
  return absl::OutOfRangeError(absl::StrCat(internal::Hex(raw, width), " does not fit the ", width,
                                            " bits of ", layout.name()));
}

absl::StatusOr<uint64_t> EncodeRegister(const RegisterLayout& layout,
                                        std::span<const std::string> assignments, uint64_t base) {
  PMUKIT_RETURN_IF_ERROR(CheckFits(layout, base));
  uint64_t raw = base;
  uint64_t assigned = 0;
  for (const std::string_view assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      return absl::InvalidArgumentError(
          absl::StrCat(internal::Quoted(assignment), " is not of the form FIELD=VALUE"));
    }
    const std::string_view name = absl::StripAsciiWhitespace(assignment.substr(0, equals));
    PMUKIT_ASSIGN_OR_RETURN(const FieldInstance instance, FindField(layout, name));
    PMUKIT_ASSIGN_OR_RETURN(const uint64_t value,
                            ParseFieldValue(instance, assignment.substr(equals + 1)));
    const Placement& place = instance.field->placement;
    if ((assigned & place.Mask(instance.index)) != 0) {
      return absl::InvalidArgumentError(absl::StrCat(instance.name, " is given twice"));
    }
    assigned |= place.Mask(instance.index);
    if (!place.Fits(value)) return DoesNotFit(instance, value);
    raw = place.Put(raw, value, instance.index);
  }
  return raw;
}

}  // namespace pmukit
