#ifndef PMUKIT_COMMON_PARQUET_BITS_H_
#define PMUKIT_COMMON_PARQUET_BITS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pmukit::internal::parquet {

// A growing row of bits, each word filled from its lowest bit, as Parquet packs them.
class Bits {
 public:
  size_t size() const { return size_; }
  // The bits after the last are 0.
  std::span<const uint64_t> words() const { return words_; }
  size_t CountOnes(size_t first, size_t count) const;
  bool AreAll(bool bit) const;

  void Clear() {
    words_.clear();
    size_ = 0;
  }
  // Makes it `count` zeros, and returns their words for the caller to set.
  std::span<uint64_t> Replace(size_t count) {
    Clear();
    Grow(count);
    return words_;
  }
  // `bits` has at most 64 of them, and no 1 above those.
  void AppendWord(uint64_t bits, size_t count) {
    const size_t used = size_ % 64;
    if (used != 0) words_.back() |= bits << used;
    size_ += count;
    if (size_ > 64 * words_.size()) words_.push_back(used != 0 ? bits >> (64 - used) : bits);
  }
  void AppendRun(bool bit, size_t count);
  void Append(const Bits& other, size_t first, size_t count);

  // It fills the last byte with zeros.
  void AppendBytesTo(std::string& out) const;

 private:
  // Adds zeros.
  void Grow(size_t count) {
    size_ += count;
    words_.resize((size_ + 63) / 64);
  }
  // From 1 to 64 of them.
  uint64_t WordAt(size_t first, size_t count) const;

  std::vector<uint64_t> words_;
  size_t size_ = 0;
};

inline void AppendVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

// The sign goes in the lowest bit.
inline void AppendZigzag(int64_t value, std::string& out) {
  AppendVarint(static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63), out);
}

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_BITS_H_
