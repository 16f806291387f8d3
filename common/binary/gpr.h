#ifndef PMUKIT_COMMON_BINARY_GPR_H_
#define PMUKIT_COMMON_BINARY_GPR_H_

#include <cstddef>
#include <cstdint>

namespace pmukit::internal {

// A general register of x86-64, of any width, by its number in DWARF.
enum Gpr : uint8_t {
  kRax,
  kRdx,
  kRcx,
  kRbx,
  kRsi,
  kRdi,
  kRbp,
  kRsp,
  kR8,
  kR9,
  kR10,
  kR11,
  kR14 = 14,
  kNoGpr = 16
};
inline constexpr size_t kGprCount = kNoGpr;

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_GPR_H_
