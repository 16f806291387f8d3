#ifndef PMUKIT_COMMON_REGISTERS_CODEC_H_
#define PMUKIT_COMMON_REGISTERS_CODEC_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/registers/field.h"
#include "pmukit/common/registers/lookup.h"

namespace pmukit {

// A field, or one copy of a repeated field, as a generation has it.
struct FieldInstance {
  const Field* field;
  int index;
  std::string name;  // With the index of a repeated field, such as "Slot3".

  std::string bits() const;  // Such as "7:6,2:0": the upper piece first, bit 0 least significant.
  uint64_t ValueIn(uint64_t raw) const { return field->placement.Get(raw, index); }
  std::string_view NameOf(uint64_t value) const;  // Empty if the value has no name.
};

// The layout's fields, from the least significant.
std::vector<FieldInstance> FieldsOf(const RegisterLayout& layout);

// The bits of `raw` that are set though no field owns them.
uint64_t UnownedBits(const RegisterLayout& layout, uint64_t raw);

// Fails if `raw` is wider than the register.
absl::Status CheckFits(const RegisterLayout& layout, uint64_t raw);

// Applies assignments such as "MaxCnt=100000" or "DataSrc=dram" to `base`.
absl::StatusOr<uint64_t> EncodeRegister(const RegisterLayout& layout,
                                        std::span<const std::string> assignments,
                                        uint64_t base = 0);

namespace internal {
// The set bits of `mask` as ranges, such as "63:48,3".
std::string DescribeBits(uint64_t mask);
}  // namespace internal

}  // namespace pmukit

#endif  // PMUKIT_COMMON_REGISTERS_CODEC_H_
