#include "pmukit/common/parquet/bits.h"

#include <algorithm>
#include <bit>

#include "pmukit/common/base/endian.h"

namespace pmukit::internal::parquet {
namespace {

// From 1 to 64 of them.
constexpr uint64_t Ones(size_t count) { return UINT64_MAX >> (64 - count); }

}  // namespace

inline uint64_t Bits::WordAt(size_t first, size_t count) const {
  const size_t shift = first % 64;
  uint64_t word = words_[first / 64] >> shift;
  if (shift + count > 64) word |= words_[(first / 64) + 1] << (64 - shift);
  return word & Ones(count);
}

size_t Bits::CountOnes(size_t first, size_t count) const {
  size_t ones = 0;
  for (size_t done = 0; done < count; done += 64) {
    ones += std::popcount(WordAt(first + done, std::min<size_t>(count - done, 64)));
  }
  return ones;
}

bool Bits::AreAll(bool bit) const {
  const uint64_t whole = bit ? UINT64_MAX : 0;
  const auto is_whole = [&](uint64_t word) { return word == whole; };
  return std::ranges::all_of(words().first(size_ / 64), is_whole) &&
         (size_ % 64 == 0 || words_.back() == (whole & Ones(size_ % 64)));
}

void Bits::AppendRun(bool bit, size_t count) {
  const size_t start = size_;
  Grow(count);
  if (!bit || count == 0) return;
  words_[start / 64] |= UINT64_MAX << (start % 64);
  std::ranges::fill(std::span(words_).subspan((start / 64) + 1), UINT64_MAX);
  words_.back() &= Ones(((size_ - 1) % 64) + 1);
}

void Bits::Append(const Bits& other, size_t first, size_t count) {
  // This fills the last word, so that the rest are whole.
  if (const size_t head = std::min(count, -size_ % 64); head != 0) {
    AppendWord(other.WordAt(first, head), head);
    first += head;
    count -= head;
  }
  const size_t start = words_.size();
  Grow(count);
  uint64_t* next = words_.data() + start;
  const uint64_t* from = other.words_.data() + (first / 64);
  const size_t shift = first % 64;
  if (shift == 0) {
    std::copy_n(from, count / 64, next);
  } else {
    for (size_t i = 0; i < count / 64; ++i)
      next[i] = from[i] >> shift | from[i + 1] << (64 - shift);
  }
  if (const size_t tail = count % 64; tail != 0)
    words_.back() = other.WordAt(first + count - tail, tail);
}

void Bits::AppendBytesTo(std::string& out) const {
  const size_t start = out.size();
  out.resize(start + (8 * words_.size()));
  char* next = &out[start];
  for (const uint64_t word : words_) {
    StoreLittle(word, next);
    next += 8;
  }
  out.resize(start + ((size_ + 7) / 8));
}

}  // namespace pmukit::internal::parquet
