#ifndef PMUKIT_COMMON_PARQUET_CHUNK_ENCODER_H_
#define PMUKIT_COMMON_PARQUET_CHUNK_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/parquet/bits.h"
#include "pmukit/common/parquet/cells.h"
#include "pmukit/common/parquet/chunk.h"
#include "pmukit/common/parquet/dictionary.h"
#include "pmukit/common/parquet/schema.h"

struct ZSTD_CCtx_s;

namespace pmukit::internal::parquet {

// Chooses the encoding of one column of a row group, and makes its pages. It keeps its memory from
// one column to the next, so each thread needs its own.
class alignas(64) ChunkEncoder {
 public:
  // It replaces `chunk`.
  absl::Status Encode(const Column& column, const Shape& shape, const ValueList& values,
                      Chunk& chunk);

 private:
  struct FreeCompressor {
    void operator()(ZSTD_CCtx_s* compressor) const;
  };
  enum class PageKind : uint8_t { kDictionary, kData };

  void AddListLevels(std::span<const uint32_t> sizes, Chunk& chunk);
  // Returns false, having added nothing, if they would be better stored in another way.
  bool AddDeltas(const Column& column, std::span<const uint64_t> numbers);
  absl::Status AddValues(const Column& column, const ValueList& values, Chunk& chunk);
  template <typename Index>
  absl::Status AddNumbered(const Column& column, const Dictionary<Index>& dictionary, Chunk& chunk);
  absl::Status AddDictionary(const Column& column, std::span<const uint64_t> entries, Chunk& chunk);
  absl::Status SetTexts(const Column& column, std::span<const uint64_t> addresses);
  absl::Status Compress(PageKind kind, std::string_view page, size_t cells, Chunk& chunk);

  std::unique_ptr<ZSTD_CCtx_s, FreeCompressor> compressor_;
  Dictionary<uint32_t> dictionary_;
  std::vector<std::string_view> texts_;
  Bits bits_;
  std::string dictionary_page_;
  std::string data_page_;
  std::unique_ptr<char[]> compressed_;
  size_t compressed_room_ = 0;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_CHUNK_ENCODER_H_
