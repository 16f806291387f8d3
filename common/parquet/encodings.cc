#include "pmukit/common/parquet/encodings.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/common/parquet/bits.h"

namespace pmukit::internal::parquet {
namespace {

// The RLE encoding has two kinds of run: one value that repeats, and groups of 8 packed values.
void AppendRepeated(bool bit, size_t count, std::string& out) {
  AppendVarint(count << 1, out);
  out += static_cast<char>(bit);
}
void StartPacked(size_t count, std::string& out) { AppendVarint((count + 7) / 8 << 1 | 1, out); }

// Returns the start of the new bytes.
char* Grow(std::string& out, size_t bytes) {
  out.resize(out.size() + bytes);
  return &out[out.size() - bytes];
}

// It may write 7 bytes past the group's kWidth.
template <size_t kWidth>
void PackGroup(const auto* indexes, char* out) {
  uint64_t word = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) {
    if constexpr (kWidth < 8) {
      word |= uint64_t{indexes[i]} << (kWidth * i);
    } else {
      StoreLittle<uint32_t>(indexes[i], out + (kWidth / 8 * i));
    }
  }
  if constexpr (kWidth < 8) StoreLittle(word, out);
}

template <size_t kWidth, typename Index>
void AppendPacked(std::span<const Index> indexes, std::string& out) {
  constexpr size_t kSlack = 8;
  out += static_cast<char>(kWidth);
  StartPacked(indexes.size(), out);
  if constexpr (kWidth == 8 * sizeof(Index) && std::endian::native == std::endian::little) {
    out.append(reinterpret_cast<const char*>(indexes.data()), indexes.size_bytes());
    out.append(-indexes.size() % 8 * sizeof(Index), '\0');
    return;
  }
  char* next = Grow(out, ((indexes.size() + 7) / 8 * kWidth) + kSlack);
  for (; indexes.size() >= 8; indexes = indexes.subspan(8), next += kWidth) {
    PackGroup<kWidth>(indexes.data(), next);
  }
  if (!indexes.empty()) {
    std::array<Index, 8> last = {};
    std::ranges::copy(indexes, last.begin());
    PackGroup<kWidth>(last.data(), next);
  }
  out.resize(out.size() - kSlack);
}

// zstd finds far more in these widths, which keep in step with the bytes, than the least would
// save.
void AppendInWholeWidth(auto indexes, size_t entries, std::string& out) {
  if (entries <= 1 << 1) return AppendPacked<1>(indexes, out);
  if (entries <= 1 << 2) return AppendPacked<2>(indexes, out);
  if (entries <= 1 << 4) return AppendPacked<4>(indexes, out);
  if (entries <= 1 << 8) return AppendPacked<8>(indexes, out);
  if (entries <= 1 << 16) return AppendPacked<16>(indexes, out);
  if (entries <= 1 << 24) return AppendPacked<24>(indexes, out);
  AppendPacked<32>(indexes, out);
}

constexpr size_t kMiniblockSize = 32;
constexpr size_t kMiniblocks = 4;
constexpr size_t kBlockSize = kMiniblocks * kMiniblockSize;

// It may write 8 bytes past the miniblock. Each width has its own code, in which all shifts are
// fixed.
template <size_t kWidth>
void PackMiniblock(const uint64_t* values, char* out) {
  uint64_t word = 0;
#pragma GCC unroll 32
  for (size_t i = 0; i < kMiniblockSize; ++i) {
    const uint64_t value = values[i];
    const size_t used = i * kWidth % 64;
    word |= value << used;
    if (used + kWidth < 64) continue;
    StoreLittle(word, out + (i * kWidth / 64 * 8));
    word = value >> 1 >> (63 - used);  // What did not fit.
  }
  StoreLittle(word, out + (kMiniblockSize * kWidth / 64 * 8));
}

// By width.
constexpr auto kPackers = []<size_t... kWidths>(std::index_sequence<kWidths...>) {
  return std::array{&PackMiniblock<kWidths>...};
}(std::make_index_sequence<65>());

// `values` starts with the one before the block. Differences wrap around.
void AppendBlock(std::span<const uint64_t> values, std::string& out) {
  const size_t count = values.size() - 1;
  std::array<uint64_t, kBlockSize> deltas;
  int64_t least = INT64_MAX;
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i) {
    deltas[i] = values[i + 1] - values[i];
    least = std::min(least, static_cast<int64_t>(deltas[i]));
  }
  std::ranges::fill(std::span(deltas).subspan(count), least);
  AppendZigzag(least, out);

  std::array<char, kMiniblocks + (8 * kBlockSize) + 8> bytes;
  char* next = std::fill_n(bytes.data(), kMiniblocks, 0);  // Their widths.
  for (size_t i = 0; i * kMiniblockSize < count; ++i) {
    uint64_t* const miniblock = &deltas[i * kMiniblockSize];
    uint64_t all = 0;
    for (size_t j = 0; j < kMiniblockSize; ++j) all |= miniblock[j] -= least;
    const size_t width = std::bit_width(all);
    bytes[i] = static_cast<char>(width);
    kPackers[width](miniblock, next);
    next += kMiniblockSize / 8 * width;
  }
  out.append(bytes.data(), next - bytes.data());
}

}  // namespace

void AppendLevels(const Bits& levels, std::string& out) {
  const size_t start = out.size();
  Grow(out, 4);
  if (const bool all_ones = levels.AreAll(true); all_ones || levels.AreAll(false)) {
    AppendRepeated(all_ones, levels.size(), out);
  } else {
    StartPacked(levels.size(), out);
    levels.AppendBytesTo(out);
  }
  StoreLittle(static_cast<uint32_t>(out.size() - start - 4), &out[start]);
}

void AppendIndexes(std::span<const uint16_t> indexes, size_t entries, std::string& out) {
  AppendInWholeWidth(indexes, entries, out);
}

void AppendIndexes(std::span<const uint32_t> indexes, size_t entries, std::string& out) {
  AppendInWholeWidth(indexes, entries, out);
}

void AppendFirstIndex(size_t count, std::string& out) {
  out += '\1';  // The width.
  AppendRepeated(false, count, out);
}

void AppendPlain(std::span<const uint64_t> values, std::string& out) {
  if constexpr (std::endian::native == std::endian::little) {
    out.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  } else {
    for (const uint64_t value : values) StoreLittle(value, Grow(out, 8));
  }
}

void AppendPlain(std::span<const std::string_view> texts, std::string& out) {
  size_t bytes = 0;
  for (const std::string_view text : texts) bytes += 4 + text.size();
  char* next = Grow(out, bytes);
  for (const std::string_view text : texts) {
    StoreLittle(static_cast<uint32_t>(text.size()), next);
    next = std::ranges::copy(text, next + 4).out;
  }
}

void AppendDeltas(std::span<const uint64_t> values, std::string& out) {
  AppendVarint(kBlockSize, out);
  AppendVarint(kMiniblocks, out);
  AppendVarint(values.size(), out);
  AppendZigzag(static_cast<int64_t>(values.front()), out);
  for (size_t before = 0; before + 1 < values.size(); before += kBlockSize) {
    AppendBlock(values.subspan(before, std::min(kBlockSize + 1, values.size() - before)), out);
  }
}

}  // namespace pmukit::internal::parquet
