#ifndef PMUKIT_COMMON_PARQUET_BOUNDS_H_
#define PMUKIT_COMMON_PARQUET_BOUNDS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "pmukit/common/parquet/bits.h"
#include "pmukit/common/parquet/chunk.h"

// What lets a reader pass over a row group. Each is empty if there are no values.
namespace pmukit::internal::parquet {

// Longer bounds are left out, since all of them are kept in memory for the footer.
inline constexpr size_t kLongestBound = 256;

std::optional<Bounds> BoundsOfFlags(const Bits& flags);
std::optional<Bounds> BoundsOfNumbers(std::span<const uint64_t> numbers, bool are_signed);
std::optional<Bounds> BoundsOfTexts(std::span<const std::string_view> texts);

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_BOUNDS_H_
