#include "pmukit/common/parquet/dictionary.h"

#include <algorithm>

namespace pmukit::internal::parquet {
namespace {

constexpr uint32_t kFree = UINT32_MAX;
constexpr int kFirstBits = 12;
constexpr size_t kSlotsPerEntry = 4;  // So that nearly every look-up ends at its first slot.

constexpr uint64_t Hash(uint64_t value) { return value * 0x9e3779b97f4a7c15; }

}  // namespace

void Dictionary::Rehash(int bits) {
  slots_.assign(size_t{1} << bits, kFree);
  shift_ = 64 - bits;
  for (size_t i = 0; i < entries_.size(); ++i) {
    size_t slot = Hash(entries_[i]) >> shift_;
    while (slots_[slot] != kFree) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = i;
  }
}

size_t Dictionary::Fill(std::span<const uint64_t> values, size_t next, size_t room) {
  size_t size = entries_.size();
  entries_.resize(room);
  uint64_t* const entries = entries_.data();
  uint32_t* const slots = slots_.data();
  uint32_t* const indexes = indexes_.data();
  const size_t mask = slots_.size() - 1;
  const int shift = shift_;
  while (next < values.size()) {
    const uint64_t value = values[next];
    size_t slot = Hash(value) >> shift;
    while (slots[slot] != kFree && entries[slots[slot]] != value) [[unlikely]] {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] != kFree) [[likely]] {
      indexes[next++] = slots[slot];
      continue;
    }
    entries[size] = value;
    indexes[next++] = slots[slot] = size;
    if (++size == room) break;
  }
  entries_.resize(size);
  return next;
}

bool Dictionary::Build(std::span<const uint64_t> values, size_t most_entries) {
  count_ = values.size();
  if (indexes_.size() < count_) indexes_.resize(count_);
  entries_.clear();
  size_t done = 0;
  for (int bits = kFirstBits; done < count_ && entries_.size() <= most_entries; bits += 2) {
    Rehash(bits);
    done = Fill(values, done, std::min(slots_.size() / kSlotsPerEntry, most_entries + 1));
  }
  return entries_.size() <= most_entries;
}

}  // namespace pmukit::internal::parquet
