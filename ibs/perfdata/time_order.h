#ifndef PMUKIT_IBS_PERFDATA_TIME_ORDER_H_
#define PMUKIT_IBS_PERFDATA_TIME_ORDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/record.h"

namespace pmukit::ibs::perfdata::internal {

// Puts records in the order in which perf delivers them. perf record copies each CPU's buffer in
// turn, and marks the end of each such round. A round's end releases, sorted by time, what is no
// later than the latest record seen at the end of the round before. Equal times keep file order,
// and records without a time pass at once.
//
// Add records or release them only while nothing is ready.
class TimeOrder {
 public:
  // When more than `memory_limit` bytes are held, the older half is released early.
  TimeOrder(size_t memory_limit, Diagnostics& diagnostics, bool sort_samples = true)
      : memory_limit_(memory_limit), diagnostics_(diagnostics), sort_samples_(sort_samples) {}

  // `storage` keeps the records' bytes alive, at a cost of `storage_size`, which is 0 if they
  // live as long as the reader anyway.
  void Add(std::span<const Record> records, const std::shared_ptr<const void>& storage,
           size_t storage_size);
  void EndRound();
  void ReleaseAll();
  // Returns whether anything had to be released.
  bool ReleaseIfFull();

  bool has_ready() const {
    return !untimed_.empty() || next_released_ < released_.size() + unsorted_;
  }

  // Appends ready records to `batch` until it holds `limit`, or has no room for their bytes.
  void Take(size_t limit, Batch& batch);

 private:
  struct Storage {
    std::shared_ptr<const void> owner;
    size_t size;
    uint64_t latest_time;
  };

  void Release(uint64_t limit);
  void SortReleased(uint64_t earliest, uint64_t latest);
  void DropTaken();

  const size_t memory_limit_;
  Diagnostics& diagnostics_;
  const bool sort_samples_;

  std::vector<Record> untimed_;
  std::vector<Record> held_;  // In file order.
  std::vector<Storage> storage_;
  size_t storage_size_ = 0;

  size_t held_others_ = 0;   // Records that are no samples.
  size_t earlier_held_ = 0;  // Those from before this round.
  size_t unsorted_ = 0;      // So many are released from the start of `held_`, as they are.

  uint64_t round_limit_ = 0;
  uint64_t early_limit_ = 0;  // The latest time that was released for lack of memory.

  uint64_t released_limit_ = 0;
  std::vector<uint64_t> released_;  // Indices into `held_` in the low bits, sorted by time.
  std::vector<uint64_t> scratch_;
  uint64_t index_mask_ = 0;
  size_t next_released_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_TIME_ORDER_H_
