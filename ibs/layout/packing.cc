#include "pmukit/ibs/layout/packing.h"

#include <algorithm>
#include <utility>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kNotPacked = UINT64_MAX;

}  // namespace

Arrangement PresentArrangement(const StructShape& shape) {
  Arrangement present;
  present.size = shape.size;
  present.alignment = shape.alignment;
  for (size_t i = 0; i < shape.fields.size(); ++i) {
    present.bit_offsets.push_back(shape.fields[i].bit_offset);
    if (shape.fields[i].anchor != Field::Anchor::kFixed) present.order.push_back(i);
  }
  return present;
}

std::optional<Packer> Packer::For(const StructShape& shape) {
  const Arrangement present = PresentArrangement(shape);
  // DWARF does not say that a struct is packed.
  for (const uint64_t most_alignment : {kNotPacked, uint64_t{1}, uint64_t{2}, uint64_t{4}}) {
    Packer empty(shape, most_alignment);
    Packer trial = empty;
    for (const size_t field : present.order) trial.Append(field);
    const Arrangement made = std::move(trial).Finish();
    if (made.bit_offsets == present.bit_offsets && made.size == present.size) return empty;
  }
  return std::nullopt;
}

Packer::Packer(const StructShape& shape, uint64_t most_alignment)
    : shape_(&shape),
      most_alignment_(most_alignment),
      end_bit_(8 * shape.first_free_byte),
      arrangement_(PresentArrangement(shape)) {
  arrangement_.order.clear();
  arrangement_.alignment = std::clamp<uint64_t>(shape.alignment, 1, most_alignment);
}

uint64_t Packer::AlignmentOf(size_t field) const {
  return std::clamp<uint64_t>(shape_->fields[field].alignment, 1, most_alignment_);
}

uint64_t Packer::NextOffsetOf(size_t field) const {
  const Field& next = shape_->fields[field];
  const uint64_t unit = 8 * AlignmentOf(field);
  // A bit field goes at the next bit, unless it would then cross a boundary of its type.
  const bool fits =
      most_alignment_ != kNotPacked || (end_bit_ % unit) + next.bits <= 8 * next.unit_bytes;
  return next.is_bit_field() && fits ? end_bit_ : RoundUp(end_bit_, unit);
}

void Packer::Append(size_t field) {
  const uint64_t offset = NextOffsetOf(field);
  arrangement_.order.push_back(field);
  arrangement_.bit_offsets[field] = offset;
  end_bit_ = offset + shape_->fields[field].bits;
}

void Packer::AppendOnNewLine(size_t field) {
  end_bit_ = RoundUp(end_bit_, 8 * kLineBytes);
  AlignTo(kLineBytes);
  arrangement_.line_starts.push_back(field);
  Append(field);
}

void Packer::AlignTo(uint64_t alignment) {
  arrangement_.alignment = std::max(arrangement_.alignment, alignment);
}

Arrangement Packer::Finish() && {
  const uint64_t end = RoundUp(end_bit_, 8) / 8;
  arrangement_.size = RoundUp(end, arrangement_.alignment);
  return std::move(arrangement_);
}

}  // namespace pmukit::ibs::internal
