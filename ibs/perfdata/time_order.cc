#include "pmukit/ibs/perfdata/time_order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace pmukit::ibs::perfdata::internal {
namespace {

// A held record, room for its vector to grow, and its two sort keys.
constexpr size_t kBytesPerRecord = 64;
constexpr size_t kFewestForRadixSort = 64;
constexpr int kMostDigitBits = 9;

bool HasTime(const Record& record) { return record.time != 0 && record.time != UINT64_MAX; }

uint64_t LatestTime(std::span<const Record> records) {
  uint64_t latest = 0;
  for (const Record& record : records) latest = std::max(latest, record.time);
  return latest;
}

// A stable sort by bits [low, low + width) of the keys. The CPUs' times interleave at random, so
// a comparison sort would mispredict half its branches.
void RadixSort(std::vector<uint64_t>& keys, std::vector<uint64_t>& scratch, int low, int width) {
  const int passes = (width + kMostDigitBits - 1) / kMostDigitBits;
  scratch.resize(keys.size());
  for (int pass = 0; pass < passes; ++pass) {
    const int shift = low + (pass * kMostDigitBits);
    const auto digit = [shift](uint64_t key) { return key >> shift & ((1 << kMostDigitBits) - 1); };
    std::array<uint32_t, 1 << kMostDigitBits> starts = {};
    for (const uint64_t key : keys) ++starts[digit(key)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint32_t{0});
    for (const uint64_t key : keys) scratch[starts[digit(key)]++] = key;
    keys.swap(scratch);
  }
}

}  // namespace

[[gnu::flatten]] void TimeOrder::Add(std::span<const Record> records,
                                     const std::shared_ptr<const void>& storage,
                                     size_t storage_size) {
  if (records.empty()) return;
  if (storage_.empty() || storage_.back().owner != storage) {
    storage_.push_back({storage, storage_size, 0});
    storage_size_ += storage_size;
  }
  uint64_t latest = storage_.back().latest_time;
  for (const Record& record : records) {
    if (!HasTime(record)) {
      untimed_.push_back(record);
      continue;
    }
    if (record.time < early_limit_) [[unlikely]] {
      diagnostics_.Warn(record.offset,
                        "a record comes later than perf would put it, since sorting its round "
                        "needs more memory; raise --sort-memory");
    }
    latest = std::max(latest, record.time);
    held_.push_back(record);
    held_others_ += record.is_sample() ? 0 : 1;
  }
  storage_.back().latest_time = latest;
}

void TimeOrder::EndRound() {
  if (held_.empty()) return;
  const uint64_t limit = std::exchange(round_limit_, LatestTime(held_));
  if (sort_samples_ || held_others_ != 0 || storage_size_ != 0) return Release(limit);
  // What was held before this round is no later than the limit.
  unsorted_ = earlier_held_;
  earlier_held_ = held_.size() - unsorted_;
}

void TimeOrder::ReleaseAll() { Release(UINT64_MAX); }

bool TimeOrder::ReleaseIfFull() {
  if (held_.empty() || (held_.size() * kBytesPerRecord) + storage_size_ <= memory_limit_) {
    return false;
  }
  const uint64_t limit = LatestTime(std::span(held_).first((held_.size() + 1) / 2));
  early_limit_ = std::max(early_limit_, limit);
  Release(limit);
  return true;
}

void TimeOrder::Release(uint64_t limit) {
  released_limit_ = limit;
  earlier_held_ = 0;
  released_.resize(held_.size());
  size_t count = 0;
  uint64_t earliest = UINT64_MAX;
  uint64_t latest = 0;
  for (size_t i = 0; i < held_.size(); ++i) {
    const uint64_t time = held_[i].time;
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
    released_[count] = i;
    count += time <= limit ? 1 : 0;
  }
  released_.resize(count);
  if (count > 0) SortReleased(earliest, std::min(latest, limit));
}

void TimeOrder::SortReleased(uint64_t earliest, uint64_t latest) {
  const int index_bits = static_cast<int>(std::bit_width(held_.size()));
  const int time_bits = static_cast<int>(std::bit_width(latest - earliest));
  index_mask_ = (uint64_t{1} << index_bits) - 1;
  if (released_.size() < kFewestForRadixSort || index_bits > 32 || index_bits + time_bits > 64) {
    std::ranges::sort(released_, {}, [&](uint64_t i) { return std::pair(held_[i].time, i); });
    return;
  }
  for (uint64_t& key : released_) key |= (held_[key].time - earliest) << index_bits;
  RadixSort(released_, scratch_, index_bits, time_bits);
}

[[gnu::flatten]] void TimeOrder::Take(size_t limit, Batch& batch) {
  const bool copy = storage_size_ > 0;
  const auto append = [&](const Record& record) {
    if (batch.records.size() == limit || (copy && record.size() > batch.copies.room())) {
      return false;
    }
    batch.records.push_back(record);
    if (copy) batch.copies.Adopt(batch.records.back());
    return true;
  };
  untimed_.erase(untimed_.begin(), std::ranges::find_if_not(untimed_, append));
  if (!untimed_.empty()) return;
  size_t next = next_released_;
  if (unsorted_ != 0) {
    const auto some =
        std::span(held_).subspan(next, std::min(unsorted_ - next, limit - batch.records.size()));
    batch.records.insert(batch.records.end(), some.begin(), some.end());
    next += some.size();
  }
  while (next < released_.size() && append(held_[released_[next] & index_mask_])) ++next;
  next_released_ = next;
  if (!has_ready()) DropTaken();
}

void TimeOrder::DropTaken() {
  const uint64_t limit = released_.empty() ? 0 : released_limit_;
  if (!released_.empty()) {
    std::erase_if(held_, [&](const Record& record) {
      held_others_ -= record.time <= limit && !record.is_sample() ? 1 : 0;
      return record.time <= limit;
    });
  }
  held_.erase(held_.begin(), held_.begin() + static_cast<ptrdiff_t>(std::exchange(unsorted_, 0)));
  std::erase_if(storage_, [&](const Storage& storage) {
    if (storage.latest_time > limit) return false;
    storage_size_ -= storage.size;
    return true;
  });
  released_.clear();
  next_released_ = 0;
}

}  // namespace pmukit::ibs::perfdata::internal
