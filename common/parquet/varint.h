#ifndef PMUKIT_COMMON_PARQUET_VARINT_H_
#define PMUKIT_COMMON_PARQUET_VARINT_H_

#include <cstdint>
#include <string>

namespace pmukit::internal::parquet {

inline void AppendVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

// The sign goes in the lowest bit.
inline void AppendZigzag(int64_t value, std::string& out) {
  AppendVarint(static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63), out);
}

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_VARINT_H_
