#ifndef PMUKIT_COMMON_BASE_MIX_H_
#define PMUKIT_COMMON_BASE_MIX_H_

#include <cstdint>

namespace pmukit::internal {

// A hash that, unlike Abseil's, is the same in every run.
constexpr uint64_t Mix(uint64_t value) {
  const __uint128_t product = __uint128_t{value} * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_MIX_H_
