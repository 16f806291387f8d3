#ifndef PMUKIT_COMMON_PARQUET_CHUNK_H_
#define PMUKIT_COMMON_PARQUET_CHUNK_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace pmukit::internal::parquet {

// The numbers are those of parquet.thrift.
enum class Encoding : uint8_t { kPlain = 0, kRle = 3, kDeltaBinaryPacked = 5, kRleDictionary = 8 };

// The least and the greatest value, as Parquet's statistics hold them.
struct Bounds {
  std::string least;
  std::string greatest;
};

// One column of a row group, as the file holds it, and what the footer says of it.
struct Chunk {
  std::string pages;            // The dictionary, if there is one, and then the data.
  size_t dictionary_bytes = 0;  // Where the data starts in them.
  size_t uncompressed_bytes = 0;
  Encoding encoding = Encoding::kPlain;
  size_t cells = 0;  // In a column of lists, each text is one, and so is each empty list.
  size_t nulls = 0;
  std::optional<Bounds> bounds;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_CHUNK_H_
