#include "pmukit/common/parquet/encodings.h"

#include <algorithm>
#include <array>
#include <bit>

#include "pmukit/common/base/endian.h"
#include "pmukit/common/parquet/varint.h"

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
void PackGroup(const uint32_t* indexes, char* out) {
  uint64_t word = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) {
    if constexpr (kWidth < 8) {
      word |= uint64_t{indexes[i]} << (kWidth * i);
    } else {
      StoreLittle(indexes[i], out + (kWidth / 8 * i));
    }
  }
  if constexpr (kWidth < 8) StoreLittle(word, out);
}

template <size_t kWidth>
void AppendPacked(std::span<const uint32_t> indexes, std::string& out) {
  constexpr size_t kSlack = 8;
  out += static_cast<char>(kWidth);
  StartPacked(indexes.size(), out);
  char* next = Grow(out, ((indexes.size() + 7) / 8 * kWidth) + kSlack);
  for (; indexes.size() >= 8; indexes = indexes.subspan(8), next += kWidth) {
    PackGroup<kWidth>(indexes.data(), next);
  }
  if (!indexes.empty()) {
    std::array<uint32_t, 8> last = {};
    std::ranges::copy(indexes, last.begin());
    PackGroup<kWidth>(last.data(), next);
  }
  out.resize(out.size() - kSlack);
}

constexpr size_t kMiniblockSize = 32;
constexpr size_t kMiniblocks = 4;
constexpr size_t kBlockSize = kMiniblocks * kMiniblockSize;

// Returns the bits that each value takes.
int AppendMiniblock(std::span<const uint64_t, kMiniblockSize> values, std::string& out) {
  uint64_t all = 0;
  for (const uint64_t value : values) all |= value;
  const int width = std::bit_width(all);
  std::array<char, 8 * (kMiniblockSize + 1)> bytes;
  char* next = bytes.data();
  uint64_t word = 0;
  int used = 0;
  for (const uint64_t value : values) {
    word |= value << used;
    used += width;
    if (used < 64) continue;
    StoreLittle(word, next);
    next += 8;
    used -= 64;
    word = used != 0 ? value >> (width - used) : 0;
  }
  StoreLittle(word, next);
  out.append(bytes.data(), kMiniblockSize / 8 * width);
  return width;
}

// `values` starts with the one before the block. Differences wrap around.
void AppendBlock(std::span<const uint64_t> values, std::string& out) {
  const size_t count = values.size() - 1;
  std::array<uint64_t, kBlockSize> deltas = {};
  int64_t least = INT64_MAX;
  for (size_t i = 0; i < count; ++i) {
    deltas[i] = values[i + 1] - values[i];
    least = std::min(least, static_cast<int64_t>(deltas[i]));
  }
  for (size_t i = 0; i < count; ++i) deltas[i] -= least;
  AppendZigzag(least, out);
  const size_t widths = out.size();
  Grow(out, kMiniblocks);
  for (size_t i = 0; i * kMiniblockSize < count; ++i) {
    const int width =
        AppendMiniblock(std::span(deltas).subspan(i * kMiniblockSize).first<kMiniblockSize>(), out);
    out[widths + i] = static_cast<char>(width);
  }
}

}  // namespace

void AppendLevels(const Bits& levels, std::string& out) {
  const size_t start = out.size();
  Grow(out, 4);
  if (const size_t ones = levels.CountOnes(0, levels.size()); ones == 0 || ones == levels.size()) {
    AppendRepeated(ones != 0, levels.size(), out);
  } else {
    StartPacked(levels.size(), out);
    levels.AppendBytesTo(out);
  }
  StoreLittle(static_cast<uint32_t>(out.size() - start - 4), &out[start]);
}

// zstd finds far more in these widths, which keep in step with the bytes, than the least would
// save.
void AppendIndexes(std::span<const uint32_t> indexes, size_t entries, std::string& out) {
  if (entries <= 1 << 1) return AppendPacked<1>(indexes, out);
  if (entries <= 1 << 2) return AppendPacked<2>(indexes, out);
  if (entries <= 1 << 4) return AppendPacked<4>(indexes, out);
  if (entries <= 1 << 8) return AppendPacked<8>(indexes, out);
  if (entries <= 1 << 16) return AppendPacked<16>(indexes, out);
  if (entries <= 1 << 24) return AppendPacked<24>(indexes, out);
  AppendPacked<32>(indexes, out);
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
