#include "pmukit/common/parquet/chunk_encoder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/parquet/bits.h"
#include "pmukit/common/parquet/chunk.h"
#include "pmukit/common/parquet/encodings.h"
#include "pmukit/common/parquet/metadata.h"
#include "zstd.h"
#include "zstd_errors.h"

namespace pmukit::internal::parquet {
namespace {

// What lets a reader pass over a row group. Each is empty if there are no values.

// Longer bounds are left out, since all of them are kept in memory for the footer.
constexpr size_t kLongestBound = 256;

std::string BytesOf(uint64_t number) {
  std::string bytes(sizeof number, '\0');
  StoreLittle(number, bytes.data());
  return bytes;
}

template <typename Number>
Bounds BoundsAs(std::span<const uint64_t> numbers) {
  auto least = static_cast<Number>(numbers.front());
  Number greatest = least;
  for (const uint64_t number : numbers) {
    least = std::min(least, static_cast<Number>(number));
    greatest = std::max(greatest, static_cast<Number>(number));
  }
  return {BytesOf(least), BytesOf(greatest)};
}

std::optional<Bounds> BoundsOfFlags(const Bits& flags) {
  if (flags.size() == 0) return std::nullopt;
  return Bounds{{static_cast<char>(flags.AreAll(true))}, {static_cast<char>(!flags.AreAll(false))}};
}

std::optional<Bounds> BoundsOfNumbers(std::span<const uint64_t> numbers, bool are_signed) {
  if (numbers.empty()) return std::nullopt;
  return are_signed ? BoundsAs<int64_t>(numbers) : BoundsAs<uint64_t>(numbers);
}

std::optional<Bounds> BoundsOfTexts(std::span<const std::string_view> texts) {
  if (texts.empty()) return std::nullopt;
  const auto [least, greatest] = std::ranges::minmax(texts);
  if (std::max(least.size(), greatest.size()) > kLongestBound) return std::nullopt;
  return Bounds{std::string(least), std::string(greatest)};
}

constexpr int kZstdLevel = 1;
// Packed differences are close to noise, so zstd need only glance at them.
constexpr int kZstdLevelForDeltas = -16;
// A page's sizes are signed numbers of 32 bits.
constexpr size_t kMostBytesOfTexts = 1 << 30;

bool HasNumbers(Type type) { return type == Type::kSigned || type == Type::kUnsigned; }

// Numbers get a dictionary only if they repeat enough to pay for it.
size_t MostEntriesFor(size_t numbers) { return 1 + (numbers / 2); }

absl::Status OutOfMemory() { return absl::ResourceExhaustedError("out of memory"); }

}  // namespace

void ChunkEncoder::FreeCompressor::operator()(ZSTD_CCtx* compressor) const {
  ZSTD_freeCCtx(compressor);
}

absl::Status ChunkEncoder::Encode(const Column& column, const Shape& shape, const ValueList& values,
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
  chunk.nulls = chunk.cells - values.size() - shape.flags.size();
  if (column.type == Type::kFlag) {
    shape.flags.AppendBytesTo(data_page_);
    chunk.bounds = BoundsOfFlags(shape.flags);
  } else if (values.size() != 0) {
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

// Numbers that seldom repeat but lie close together, as the addresses in one heap do, pack far
// faster as differences than zstd would compress them.
bool ChunkEncoder::AddDeltas(const Column& column, std::span<const uint64_t> numbers) {
  constexpr size_t kProbed = 4096;
  const std::span<const uint64_t> probed = numbers.first(std::min(numbers.size(), kProbed));
  dictionary_.Reset(MostEntriesFor(probed.size()), kProbed);
  if (!column.rises && dictionary_.AddAll(probed)) return false;
  const size_t start = data_page_.size();
  AppendDeltas(numbers, data_page_);
  if (column.rises || data_page_.size() - start <= numbers.size_bytes() / 2) return true;
  data_page_.resize(start);
  return false;
}

absl::Status ChunkEncoder::AddValues(const Column& column, const ValueList& values, Chunk& chunk) {
  if (values.is_numbered()) return AddNumbered(column, values.numbered(), chunk);
  const std::span<const uint64_t> plain = values.plain();
  const bool has_numbers = HasNumbers(column.type);
  if (has_numbers && AddDeltas(column, plain)) {
    chunk.encoding = Encoding::kDeltaBinaryPacked;
  } else {
    dictionary_.Reset(has_numbers ? MostEntriesFor(plain.size()) : plain.size(), plain.size());
    if (dictionary_.AddAll(plain)) return AddNumbered(column, dictionary_, chunk);
    AppendPlain(plain, data_page_);
  }
  chunk.bounds = BoundsOfNumbers(plain, column.type == Type::kSigned);
  return absl::OkStatus();
}

template <typename Index>
absl::Status ChunkEncoder::AddNumbered(const Column& column, const Dictionary<Index>& dictionary,
                                       Chunk& chunk) {
  chunk.encoding = Encoding::kRleDictionary;
  if (dictionary.entries().size() == 1) {
    AppendFirstIndex(dictionary.count(), data_page_);
  } else {
    AppendIndexes(dictionary.indexes(), dictionary.entries().size(), data_page_);
  }
  return AddDictionary(column, dictionary.entries(), chunk);
}

absl::Status ChunkEncoder::AddDictionary(const Column& column, std::span<const uint64_t> entries,
                                         Chunk& chunk) {
  dictionary_page_.clear();
  if (HasNumbers(column.type)) {
    AppendPlain(entries, dictionary_page_);
    chunk.bounds = BoundsOfNumbers(entries, column.type == Type::kSigned);
  } else {
    PMUKIT_RETURN_IF_ERROR(SetTexts(column, entries));
    AppendPlain(texts_, dictionary_page_);
    chunk.bounds = BoundsOfTexts(texts_);
  }
  PMUKIT_RETURN_IF_ERROR(Compress(PageKind::kDictionary, dictionary_page_, entries.size(), chunk));
  chunk.dictionary_bytes = chunk.pages.size();
  return absl::OkStatus();
}

absl::Status ChunkEncoder::SetTexts(const Column& column, std::span<const uint64_t> addresses) {
  constexpr size_t kAhead = 16;
  const auto text_at = [&](size_t i) { return reinterpret_cast<const char*>(addresses[i]); };
  texts_.clear();
  size_t bytes = 0;
  for (size_t i = 0; i < addresses.size(); ++i) {
    if (i + kAhead < addresses.size()) __builtin_prefetch(text_at(i + kAhead));
    bytes += texts_.emplace_back(text_at(i)).size();
    if (bytes > kMostBytesOfTexts) {
      return absl::OutOfRangeError(absl::StrCat("the distinct texts of the column ", column.name,
                                                " take over 1 GiB in one row group"));
    }
  }
  return absl::OkStatus();
}

absl::Status ChunkEncoder::Compress(PageKind kind, std::string_view page, size_t cells,
                                    Chunk& chunk) {
  if (!compressor_) {
    compressor_.reset(ZSTD_createCCtx());
    if (!compressor_) return OutOfMemory();
    // A reader then notices a page that was damaged in storage.
    ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_checksumFlag, 1);
  }
  const bool has_deltas = chunk.encoding == Encoding::kDeltaBinaryPacked;
  ZSTD_CCtx_setParameter(compressor_.get(), ZSTD_c_compressionLevel,
                         has_deltas ? kZstdLevelForDeltas : kZstdLevel);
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
