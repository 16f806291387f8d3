#ifndef PMUKIT_COMMON_BASE_ENDIAN_H_
#define PMUKIT_COMMON_BASE_ENDIAN_H_

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstring>

namespace pmukit::internal {

// Neither function needs `bytes` to be aligned.

template <std::integral T>
T LoadLittle(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  if constexpr (std::endian::native == std::endian::big) {
    std::reverse_copy(bytes, bytes + sizeof value, reinterpret_cast<char*>(&value));
  }
  return value;
}

template <std::integral T>
void StoreLittle(T value, char* bytes) {
  std::memcpy(bytes, &value, sizeof value);
  if constexpr (std::endian::native == std::endian::big) std::reverse(bytes, bytes + sizeof value);
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_ENDIAN_H_
