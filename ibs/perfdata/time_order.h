#ifndef PMUKIT_IBS_PERFDATA_TIME_ORDER_H_
#define PMUKIT_IBS_PERFDATA_TIME_ORDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/perfdata/file_window.h"
#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/perfdata/release_order.h"
#include "pmukit/ibs/perfdata/spilled_runs.h"

namespace pmukit::ibs::perfdata::internal {

// Puts records in the order in which perf delivers them. perf record copies each CPU's buffer in
// turn, and marks the end of each such round. A round's end releases, sorted by time, what is no
// later than the latest record seen at the end of the round before. Equal times keep file order,
// and records without a time pass at once.
//
// Add, spill or release records only while nothing is ready. After an error, do nothing more.
class TimeOrder {
 public:
  // Without `sort_samples`, the samples between two other records may keep their file order.
  TimeOrder(size_t memory_limit, bool sort_samples, FileWindow& window);

  // To add records, append up to `count` of them to this, and then call Admit.
  std::vector<Record>& RoomFor(size_t count);
  // `storage` keeps the new records' bytes alive, at a cost of `storage_size`, which is 0 if they
  // live as long as the reader anyway.
  void Admit(bool only_samples, const std::shared_ptr<const void>& storage, size_t storage_size);

  bool is_full() const;
  // Moves all that is in memory to a scratch file, which changes nothing in perf's order.
  absl::Status Spill();

  void EndRound();
  void ReleaseAll() { Release(UINT64_MAX); }

  bool has_ready() const { return releasing_ || !untimed_.empty(); }
  // Appends ready records to `batch` until it holds `limit`, or has no room for their bytes.
  absl::Status Take(size_t limit, Batch& batch);

  // The offset in the input of the first record whose bytes are still needed there, or `front`.
  uint64_t OldestNeeded(uint64_t front) const;

 private:
  struct Storage {
    std::shared_ptr<const void> owner;
    size_t size;
    uint64_t latest_time;
  };

  void Release(uint64_t limit);
  bool has_released_held() const {
    return next_sorted_ < sorted_.size() || next_piece_ < pieces_.size();
  }
  void TakeUntimed(size_t limit, Batch& batch);
  bool NextPieceIsLong() const;
  void TakeFromLongPiece(size_t limit, std::vector<Record>& records);
  void TakeViews(size_t limit, std::vector<Record>& records);
  absl::Status TakeCopies(size_t limit, Batch& batch);
  void DropReleased();

  const size_t memory_limit_;
  const size_t most_held_;
  const bool sort_samples_;
  FileWindow& window_;

  std::vector<Record> untimed_;  // Their bytes are in the storage that was admitted last.
  std::vector<Record> held_;     // In file order.
  size_t admitted_ = 0;
  std::vector<uint64_t> other_times_;  // Of those that are no samples, unless samples are sorted.
  std::vector<Storage> storage_;
  size_t storage_size_ = 0;
  SpilledRuns spilled_;  // These precede `held_` in the file.

  uint64_t latest_time_ = 0;  // Of all that is held or spilled, or 0 if nothing is.
  uint64_t round_limit_ = 0;

  // What is released of `held_` is either sorted or in pieces.
  bool releasing_ = false;
  uint64_t released_limit_ = 0;
  SortedOrder sorted_;
  size_t next_sorted_ = 0;
  std::vector<Piece> pieces_;
  size_t next_piece_ = 0;
  std::vector<Piece> kept_pieces_;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_TIME_ORDER_H_
