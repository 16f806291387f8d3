#ifndef PMUKIT_COMMON_PARQUET_ENCODINGS_H_
#define PMUKIT_COMMON_PARQUET_ENCODINGS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "pmukit/common/parquet/bits.h"

// The ways in which Parquet lays out the values of a page.
namespace pmukit::internal::parquet {

// Definition or repetition levels of one bit, after their length, in the RLE encoding.
void AppendLevels(const Bits& levels, std::string& out);

// RLE_DICTIONARY: places in a dictionary of `entries`.
void AppendIndexes(std::span<const uint16_t> indexes, size_t entries, std::string& out);
void AppendIndexes(std::span<const uint32_t> indexes, size_t entries, std::string& out);
// The same, for `count` times the first entry.
void AppendFirstIndex(size_t count, std::string& out);

// PLAIN.
void AppendPlain(std::span<const uint64_t> values, std::string& out);
void AppendPlain(std::span<const std::string_view> texts, std::string& out);

// DELTA_BINARY_PACKED, of at least one value.
void AppendDeltas(std::span<const uint64_t> values, std::string& out);

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_ENCODINGS_H_
