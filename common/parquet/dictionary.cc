#include "pmukit/common/parquet/dictionary.h"

#include <algorithm>
#include <limits>

namespace pmukit::internal::parquet {
namespace {

template <typename Index>
constexpr Index kFree = std::numeric_limits<Index>::max();
constexpr int kFirstBits = 10;
constexpr size_t kSlotsPerEntry = 4;  // So that nearly every look-up ends at its first slot.

constexpr uint64_t Hash(uint64_t value) { return value * 0x9e3779b97f4a7c15; }

// So few that every column's dictionary stays in the cache.
constexpr size_t kMostNumbered = 4096;

}  // namespace

template <typename Index>
void Dictionary<Index>::Reset(size_t most_entries, size_t usual_count) {
  most_entries_ = most_entries;
  usual_count_ = usual_count;
  count_ = 0;
  entries_.clear();
  indexes_.clear();
  Rehash(kFirstBits);
}

template <typename Index>
void Dictionary<Index>::Rehash(int bits) {
  bits_ = bits;
  slots_.assign(size_t{1} << bits, kFree<Index>);
  for (size_t i = 0; i < entries_.size(); ++i) {
    size_t slot = Hash(entries_[i]) >> (64 - bits);
    while (slots_[slot] != kFree<Index>) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = i;
  }
}

// As Add, but with up to `room` entries, and into the given indexes.
template <typename Index>
size_t Dictionary<Index>::AddWithin(std::span<const uint64_t> values, size_t room, Index* indexes) {
  entries_.reserve(room);
  const uint64_t* const entries = entries_.data();
  Index* const slots = slots_.data();
  const size_t mask = slots_.size() - 1;
  const int shift = 64 - bits_;
  for (size_t i = 0; i < values.size(); ++i) {
    size_t slot = Hash(values[i]) >> shift;
    while (slots[slot] != kFree<Index> && entries[slots[slot]] != values[i]) [[unlikely]] {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] == kFree<Index>) [[unlikely]] {
      if (entries_.size() == room) return i;
      slots[slot] = entries_.size();
      entries_.push_back(values[i]);
    }
    indexes[i] = slots[slot];
  }
  return values.size();
}

template <typename Index>
size_t Dictionary<Index>::Add(std::span<const uint64_t> values) {
  indexes_.reserve(usual_count_);
  indexes_.resize(count_ + values.size());
  size_t added = 0;
  while (true) {
    const size_t room = std::min(slots_.size() / kSlotsPerEntry, most_entries_);
    added += AddWithin(values.subspan(added), room, indexes_.data() + count_ + added);
    if (added == values.size() || room == most_entries_) break;
    Rehash(bits_ + 2);
  }
  count_ += added;
  indexes_.resize(entries_.size() > 1 ? count_ : 0);
  return added;
}

template <typename Index>
bool Dictionary<Index>::AddRepeated(uint64_t value, size_t count) {
  if (count == 0) return true;
  const bool is_only_entry = entries_.size() == 1 && entries_.front() == value;
  if (!is_only_entry && Add({&value, 1}) == 0) return false;
  count_ += is_only_entry ? count : count - 1;
  if (entries_.size() > 1) indexes_.resize(count_, indexes_.back());
  return true;
}

template class Dictionary<uint16_t>;
template class Dictionary<uint32_t>;

ValueList::ValueList(bool may_be_numbered, size_t usual_count)
    : may_be_numbered_(may_be_numbered), usual_count_(usual_count) {
  Clear();
}

void ValueList::Clear() {
  is_numbered_ = may_be_numbered_;
  numbered_.Reset(kMostNumbered, usual_count_);
  plain_.clear();
}

void ValueList::StopNumbering() {
  is_numbered_ = false;
  plain_.reserve(usual_count_);
  for (const uint16_t index : numbered_.indexes()) plain_.push_back(numbered_.entries()[index]);
}

void ValueList::Append(const Values& values, size_t first, size_t count) {
  if (count == 0) return;
  if (values.are_all_equal()) {
    if (is_numbered_ && numbered_.AddRepeated(values.stored.front(), count)) return;
    if (plain_.empty()) StopNumbering();
    plain_.insert(plain_.end(), count, values.stored.front());
    return;
  }
  std::span<const uint64_t> rest = values.stored.subspan(first, count);
  if (is_numbered_) rest = rest.subspan(numbered_.Add(rest));
  if (rest.empty()) return;
  if (plain_.empty()) StopNumbering();
  plain_.insert(plain_.end(), rest.begin(), rest.end());
}

}  // namespace pmukit::internal::parquet
