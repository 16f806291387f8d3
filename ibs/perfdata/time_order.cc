#include "pmukit/ibs/perfdata/time_order.h"

#include <algorithm>
#include <span>
#include <utility>

#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

// A held record, room for its vector to grow, and its two sort keys.
constexpr size_t kBytesPerRecord = 64;
constexpr size_t kMostHeld = 1 << 30;
constexpr size_t kLongestRecord = 64 << 10;
constexpr ptrdiff_t kLongPieceBytes = 256 << 10;  // Mapping it again is cheaper than copying it.
constexpr size_t kPrefetchDistance = 16;

bool HasTime(const Record& record) { return record.time != 0 && record.time != UINT64_MAX; }

// UINT64_MAX if any of them has no time.
uint64_t LatestTime(std::span<const Record> records) {
  uint64_t before_latest = 0;
  for (const Record& record : records) before_latest = std::max(before_latest, record.time - 1);
  return std::min(before_latest, UINT64_MAX - 1) + 1;
}

}  // namespace

TimeOrder::TimeOrder(size_t memory_limit, bool sort_samples, FileWindow& window)
    : memory_limit_(memory_limit),
      most_held_(std::min(memory_limit / kBytesPerRecord, kMostHeld)),
      sort_samples_(sort_samples),
      window_(window),
      spilled_(window) {}

std::vector<Record>& TimeOrder::RoomFor(size_t count) {
  admitted_ = held_.size();
  if (held_.capacity() < admitted_ + count) {
    held_.reserve(std::max(admitted_, std::min(2 * admitted_, most_held_)) + count);
  }
  return held_;
}

void TimeOrder::Admit(bool only_samples, const std::shared_ptr<const void>& storage,
                      size_t storage_size) {
  const auto added = [&] { return std::span(held_).subspan(admitted_); };
  uint64_t latest = LatestTime(added());
  if (latest == UINT64_MAX) {
    size_t timed = admitted_;
    for (const Record& record : added()) {
      if (HasTime(record)) {
        held_[timed++] = record;
      } else {
        untimed_.push_back(record);
      }
    }
    held_.resize(timed);
    latest = LatestTime(added());
  }
  if (added().empty()) return;
  latest_time_ = std::max(latest_time_, latest);
  if (!sort_samples_ && !only_samples) {
    for (const Record& record : added()) {
      if (!record.is_sample()) other_times_.push_back(record.time);
    }
  }
  if (storage_size == 0) return;
  if (storage_.empty() || storage_.back().owner != storage) {
    storage_.push_back({storage, storage_size, 0});
    storage_size_ += storage_size;
  }
  storage_.back().latest_time = std::max(storage_.back().latest_time, latest);
}

bool TimeOrder::is_full() const {
  return held_.size() > most_held_ ||
         (held_.size() * kBytesPerRecord) + storage_size_ > memory_limit_;
}

absl::Status TimeOrder::Spill() {
  sorted_.Make(held_, UINT64_MAX);
  const size_t last = held_.size() - 1;
  PMUKIT_RETURN_IF_ERROR(spilled_.Add(held_.size(), [&](size_t rank) -> const Record& {
    __builtin_prefetch(&held_[sorted_[std::min(rank + (2 * kPrefetchDistance), last)]]);
    if (storage_size_ != 0) {
      const Record& soon = held_[sorted_[std::min(rank + kPrefetchDistance, last)]];
      __builtin_prefetch(soon.data);
    }
    return held_[sorted_[rank]];
  }));
  sorted_.clear();
  held_.clear();
  other_times_.clear();
  storage_.clear();
  storage_size_ = 0;
  return absl::OkStatus();
}

void TimeOrder::EndRound() {
  if (latest_time_ != 0) Release(std::exchange(round_limit_, latest_time_));
}

void TimeOrder::Release(uint64_t limit) {
  released_limit_ = limit;
  if (latest_time_ <= limit) latest_time_ = 0;
  const bool merges = spilled_.HasUpTo(limit);
  std::ranges::sort(other_times_);
  if (sort_samples_ || merges || !SplitAt(other_times_, held_, limit, pieces_, kept_pieces_)) {
    pieces_.clear();
    sorted_.Make(held_, limit);
  }
  releasing_ = merges || has_released_held();
}

uint64_t TimeOrder::OldestNeeded(uint64_t front) const {
  return held_.empty() || storage_size_ != 0 || !spilled_.empty()
             ? front
             : window_.OffsetOf(held_.front().data);
}

absl::Status TimeOrder::Take(size_t limit, Batch& batch) {
  if (!untimed_.empty()) {
    TakeUntimed(limit, batch);
    return absl::OkStatus();
  }
  if (storage_size_ == 0 && spilled_.empty() && !window_.HasLeft(held_.front().data)) {
    TakeViews(limit, batch.records);
  } else if (storage_size_ == 0 && NextPieceIsLong()) {
    TakeFromLongPiece(limit, batch.records);
  } else {
    PMUKIT_RETURN_IF_ERROR(TakeCopies(limit, batch));
  }
  if (!has_released_held() && !spilled_.HasUpTo(released_limit_)) DropReleased();
  return absl::OkStatus();
}

void TimeOrder::TakeUntimed(size_t limit, Batch& batch) {
  const auto append = [&](const Record& record) {
    const bool copy = !window_.IsInInput(record.data);
    if (batch.records.size() == limit || (copy && record.size() > batch.copies_.room())) {
      return false;
    }
    batch.records.push_back(record);
    if (copy) batch.copies_.Adopt(batch.records.back());
    return true;
  };
  untimed_.erase(untimed_.begin(), std::ranges::find_if_not(untimed_, append));
}

bool TimeOrder::NextPieceIsLong() const {
  if (next_piece_ == pieces_.size()) return false;
  const Piece& piece = pieces_[next_piece_];
  return held_[piece.end - 1].data - held_[piece.begin].data >= kLongPieceBytes;
}

void TimeOrder::TakeFromLongPiece(size_t limit, std::vector<Record>& records) {
  const Piece piece = pieces_[next_piece_];
  TakeViews(std::min(limit, records.size() + (piece.end - piece.begin)), records);
  window_.Revisit(window_.OffsetOf(held_[piece.begin].data), window_.OffsetOf(records.back().data),
                  window_.OffsetOf(held_.front().data));
}

[[gnu::flatten]] void TimeOrder::TakeViews(size_t limit, std::vector<Record>& records) {
  while (next_piece_ < pieces_.size() && records.size() < limit) {
    Piece& piece = pieces_[next_piece_];
    const auto some = std::span(held_).subspan(
        piece.begin, std::min<size_t>(piece.end - piece.begin, limit - records.size()));
    records.insert(records.end(), some.begin(), some.end());
    piece.begin += some.size();
    if (piece.begin == piece.end) ++next_piece_;
  }
  const size_t end = next_sorted_ + std::min(sorted_.size() - next_sorted_, limit - records.size());
  for (size_t rank = std::exchange(next_sorted_, end); rank < end; ++rank) {
    records.push_back(held_[sorted_[rank]]);
  }
}

[[gnu::flatten]] absl::Status TimeOrder::TakeCopies(size_t limit, Batch& batch) {
  while (batch.records.size() < limit && batch.copies_.room() >= kLongestRecord) {
    const Record* held = nullptr;
    if (next_piece_ < pieces_.size()) {
      held = &held_[pieces_[next_piece_].begin];
    } else if (next_sorted_ < sorted_.size()) {
      held = &held_[sorted_[next_sorted_]];
    }
    const bool is_spilled = spilled_.HasUpTo(held != nullptr ? held->time : released_limit_);
    if (!is_spilled && held == nullptr) break;
    Record record = is_spilled ? spilled_.front() : *held;
    if (window_.HasLeft(record.data)) {
      PMUKIT_ASSIGN_OR_RETURN(record.data, window_.Reread(record.data));
    }
    batch.copies_.Adopt(record);
    batch.records.push_back(record);
    if (is_spilled) {
      PMUKIT_RETURN_IF_ERROR(spilled_.Pop());
    } else if (pieces_.empty()) {
      if (++next_sorted_ + (2 * kPrefetchDistance) >= sorted_.size()) continue;
      __builtin_prefetch(&held_[sorted_[next_sorted_ + (2 * kPrefetchDistance)]]);
      if (storage_size_ == 0) continue;
      __builtin_prefetch(held_[sorted_[next_sorted_ + kPrefetchDistance]].data);
    } else if (Piece& piece = pieces_[next_piece_]; ++piece.begin == piece.end) {
      ++next_piece_;
    }
  }
  return absl::OkStatus();
}

void TimeOrder::DropReleased() {
  const uint64_t limit = released_limit_;
  if (pieces_.empty()) {
    std::erase_if(held_, [limit](const Record& record) { return record.time <= limit; });
  } else {
    auto end = held_.begin();
    for (const Piece& piece : kept_pieces_) {
      const auto begin = held_.begin() + piece.begin;
      const auto piece_end = held_.begin() + piece.end;
      end = begin == end ? piece_end : std::copy(begin, piece_end, end);
    }
    held_.erase(end, held_.end());
  }
  other_times_.erase(other_times_.begin(), std::ranges::upper_bound(other_times_, limit));
  std::erase_if(storage_, [&](const Storage& storage) {
    if (storage.latest_time > limit) return false;
    storage_size_ -= storage.size;
    return true;
  });
  releasing_ = false;
  sorted_.clear();
  pieces_.clear();
  next_sorted_ = next_piece_ = 0;
}

}  // namespace pmukit::ibs::perfdata::internal
