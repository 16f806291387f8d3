#include "pmukit/common/parquet/chunk_encoder.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/parquet/bounds.h"
#include "pmukit/common/parquet/encodings.h"
#include "pmukit/common/parquet/metadata.h"
#include "zstd.h"
#include "zstd_errors.h"

namespace pmukit::internal::parquet {
namespace {

constexpr int kZstdLevel = 1;
// A page's sizes are signed numbers of 32 bits.
constexpr size_t kMostBytesOfTexts = 1 << 30;

bool HasNumbers(Type type) { return type == Type::kSigned || type == Type::kUnsigned; }

absl::Status OutOfMemory() { return absl::ResourceExhaustedError("out of memory"); }

}  // namespace

void ChunkEncoder::FreeCompressor::operator()(ZSTD_CCtx* compressor) const {
  ZSTD_freeCCtx(compressor);
}

absl::Status ChunkEncoder::Encode(const Column& column, const Shape& shape, const Values& values,
                                  Chunk& chunk) {
  chunk.pages.clear();
  chunk.dictionary_bytes = 0;
  chunk.uncompressed_bytes = 0;
  chunk.encoding = Encoding::kPlain;
  chunk.bounds.reset();
  data_page_.clear();
  if (column.type == Type::kTextList) {
    AddListLevels(shape.list_sizes, chunk);
  } else {
    chunk.cells = shape.present.size();
    AppendLevels(shape.present, data_page_);
  }
  if (column.type == Type::kFlag) {
    AddFlags(shape, chunk);
  } else {
    PMUKIT_RETURN_IF_ERROR(AddValues(column, values, chunk));
  }
  return Compress(PageKind::kData, data_page_, chunk.cells, chunk);
}

// The repetition level is 0 where a list starts, and the definition level where it is empty.
void ChunkEncoder::AddListLevels(std::span<const uint32_t> sizes, Chunk& chunk) {
  bits_.Clear();
  for (const uint32_t size : sizes) {
    bits_.AppendWord(0, 1);
    if (size > 1) bits_.AppendRun(true, size - 1);
  }
  AppendLevels(bits_, data_page_);
  bits_.Clear();
  for (const uint32_t size : sizes) bits_.AppendRun(size != 0, std::max<size_t>(size, 1));
  AppendLevels(bits_, data_page_);
  chunk.cells = bits_.size();
}

void ChunkEncoder::AddFlags(const Shape& shape, Chunk& chunk) {
  bits_.Clear();
  bits_.AppendWhere(shape.truth, shape.present);
  bits_.AppendBytesTo(data_page_);
  chunk.nulls = chunk.cells - bits_.size();
  chunk.bounds = BoundsOfFlags(bits_.CountOnes(0, bits_.size()), bits_.size());
}

absl::Status ChunkEncoder::AddValues(const Column& column, const Values& values, Chunk& chunk) {
  chunk.nulls = chunk.cells - values.count;
  if (values.count == 0) return absl::OkStatus();
  const bool has_numbers = HasNumbers(column.type);
  const bool has_deltas = has_numbers && column.rises && !values.are_all_equal();
  // Numbers get a dictionary only if they repeat enough to pay for it.
  const size_t most_entries = has_numbers ? 1 + (values.count / 2) : values.count;
  if (has_deltas || !dictionary_.Build(values.stored, most_entries)) {
    chunk.encoding = has_deltas ? Encoding::kDeltaBinaryPacked : Encoding::kPlain;
    chunk.bounds = BoundsOfNumbers(values.stored, column.type == Type::kSigned);
    (has_deltas ? AppendDeltas : AppendPlain)(values.stored, data_page_);
    return absl::OkStatus();
  }
  chunk.encoding = Encoding::kRleDictionary;
  if (values.are_all_equal()) {
    AppendFirstIndex(values.count, data_page_);
  } else {
    AppendIndexes(dictionary_.indexes(), dictionary_.entries().size(), data_page_);
  }
  return AddDictionary(column, chunk);
}

absl::Status ChunkEncoder::AddDictionary(const Column& column, Chunk& chunk) {
  const std::span<const uint64_t> entries = dictionary_.entries();
  dictionary_page_.clear();
  if (HasNumbers(column.type)) {
    chunk.bounds = BoundsOfNumbers(entries, column.type == Type::kSigned);
    AppendPlain(entries, dictionary_page_);
  } else {
    texts_.clear();
    size_t bytes = 0;
    for (const uint64_t address : entries) {
      bytes += 4 + texts_.emplace_back(reinterpret_cast<const char*>(address)).size();
    }
    if (bytes > kMostBytesOfTexts) {
      return absl::OutOfRangeError(absl::StrCat("the distinct texts of the column ", column.name,
                                                " take over 1 GiB in one row group"));
    }
    chunk.bounds = BoundsOfTexts(texts_);
    dictionary_page_.resize(bytes);
    char* next = dictionary_page_.data();
    for (const std::string_view text : texts_) {
      StoreLittle(static_cast<uint32_t>(text.size()), next);
      next = std::ranges::copy(text, next + 4).out;
    }
  }
  PMUKIT_RETURN_IF_ERROR(Compress(PageKind::kDictionary, dictionary_page_, entries.size(), chunk));
  chunk.dictionary_bytes = chunk.pages.size();
  return absl::OkStatus();
}

absl::Status ChunkEncoder::Compress(PageKind kind, std::string_view page, size_t cells,
                                    Chunk& chunk) {
  if (!compressor_) {
    compressor_.reset(ZSTD_createCCtx());
    if (!compressor_) return OutOfMemory();
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel, kZstdLevel);
    // A reader then notices a page that was damaged in storage.
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
  }
  const size_t room = ZSTD_compressBound(page.size());
  if (room > compressed_room_) {
    compressed_ = std::make_unique_for_overwrite<char[]>(room);
    compressed_room_ = room;
  }
  const size_t size =
      ZSTD_compress2(compressor_.get(), compressed_.get(), room, page.data(), page.size());
  if (ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation) return OutOfMemory();
  if (ZSTD_isError(size))
    return absl::InternalError(absl::StrCat("zstd: ", ZSTD_getErrorName(size)));

  const PageSizes sizes = {.cells = static_cast<int32_t>(cells),
                           .uncompressed_bytes = static_cast<int32_t>(page.size()),
                           .compressed_bytes = static_cast<int32_t>(size)};
  const size_t start = chunk.pages.size();
  (kind == PageKind::kData ? DataPageHeader(sizes, chunk.encoding) : DictionaryPageHeader(sizes))
      .AppendTo(chunk.pages);
  chunk.uncompressed_bytes += chunk.pages.size() - start + page.size();
  chunk.pages.append(compressed_.get(), size);
  return absl::OkStatus();
}

}  // namespace pmukit::internal::parquet
