#ifndef PMUKIT_IBS_LAYOUT_PACKING_H_
#define PMUKIT_IBS_LAYOUT_PACKING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/ibs/layout/struct_model.h"

namespace pmukit::ibs::internal {

// Where a struct's fields lie.
struct Arrangement {
  std::vector<size_t> order;          // The fields that are not fixed, less any that were left out.
  std::vector<uint64_t> bit_offsets;  // By field.
  std::vector<size_t> line_starts;    // The fields that were given alignas(64).
  uint64_t size = 0;
  uint64_t alignment = 1;
};

Arrangement PresentArrangement(const StructShape& shape);

// Places fields one after another, as a compiler does under the System V ABI for x86-64.
class Packer {
 public:
  // One that has placed only the fixed fields, and would give `shape` its present offsets and size.
  // There is none if no rule explains those. `shape` must outlive it.
  static std::optional<Packer> For(const StructShape& shape);

  uint64_t AlignmentOf(size_t field) const;
  // The bytes that `field` would leave unused before it, if it came next.
  uint64_t HoleBefore(size_t field) const { return (NextOffsetOf(field) - end_bit_) / 8; }

  void Append(size_t field);
  void AppendOnNewLine(size_t field);
  void AlignTo(uint64_t alignment);  // The whole struct.
  Arrangement Finish() &&;

 private:
  Packer(const StructShape& shape, uint64_t most_alignment);

  uint64_t NextOffsetOf(size_t field) const;

  const StructShape* shape_;
  uint64_t most_alignment_;  // As in #pragma pack.
  uint64_t end_bit_;
  Arrangement arrangement_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_PACKING_H_
