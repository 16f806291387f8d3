#include "pmukit/common/parquet/bits.h"

#include <algorithm>
#include <bit>

#include "pmukit/common/base/endian.h"

namespace pmukit::internal::parquet {
namespace {

// From 1 to 64 of them.
constexpr uint64_t Ones(size_t count) { return UINT64_MAX >> (64 - count); }

// Cuts `count` bits into steps of at most a word.
void InWords(size_t count, auto step) {
  size_t done = 0;
  for (; done + 64 <= count; done += 64) step(done, 64);
  if (done < count) step(done, count - done);
}

}  // namespace

inline uint64_t Bits::WordAt(size_t first, size_t count) const {
  const size_t shift = first % 64;
  uint64_t word = words_[first / 64] >> shift;
  if (shift + count > 64) word |= words_[(first / 64) + 1] << (64 - shift);
  return word & Ones(count);
}

size_t Bits::CountOnes(size_t first, size_t count) const {
  size_t ones = 0;
  InWords(count, [&](size_t at, size_t some) { ones += std::popcount(WordAt(first + at, some)); });
  return ones;
}

void Bits::AppendRun(bool bit, size_t count) {
  InWords(count, [&](size_t, size_t some) { AppendWord(bit ? Ones(some) : 0, some); });
}

void Bits::Append(const Bits& other, size_t first, size_t count) {
  InWords(count, [&](size_t at, size_t some) { AppendWord(other.WordAt(first + at, some), some); });
}

void Bits::AppendWhere(const Bits& other, const Bits& mask) {
  for (size_t i = 0; i < mask.words_.size(); ++i) {
    const uint64_t wanted = mask.words_[i];
    uint64_t kept = 0;
    // Each 1 moves down to its rank among the wanted bits.
    for (uint64_t ones = other.words_[i] & wanted; ones != 0; ones &= ones - 1) {
      kept |= uint64_t{1} << std::popcount(wanted & ~ones & (ones - 1));
    }
    AppendWord(kept, std::popcount(wanted));
  }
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
