#ifndef PMUKIT_IBS_PERFDATA_LOSS_COUNTER_H_
#define PMUKIT_IBS_PERFDATA_LOSS_COUNTER_H_

#include <algorithm>
#include <cstdint>

#include "pmukit/ibs/perfdata/cursor.h"
#include "pmukit/ibs/perfdata/format.h"
#include "pmukit/ibs/perfdata/record.h"

namespace pmukit::ibs::perfdata::internal {

// Adds up the records that the kernel had to drop.
class LossCounter {
 public:
  void Add(const Record& record) {
    constexpr uint16_t kDroppedByFilter = 1 << 15;
    Cursor body(record.body());
    if (record.type() == PERF_RECORD_LOST) {
      body.U64();  // The event's id.
      overflowed_ += body.U64();
    } else if (record.type() == PERF_RECORD_LOST_SAMPLES &&
               (record.misc() & kDroppedByFilter) == 0) {
      (IsClosingTotal(record) ? closing_total_ : dropped_by_driver_) += body.U64();
    }
  }

  uint64_t total() const { return dropped_by_driver_ + std::max(overflowed_, closing_total_); }

 private:
  // perf record ends by writing each event's own count, which repeats the LOST records.
  static bool IsClosingTotal(const Record& record) {
    return record.time == 0 && record.event != nullptr &&
           (record.event->attr.read_format & kFormatLost) != 0;
  }

  uint64_t overflowed_ = 0;
  uint64_t closing_total_ = 0;
  uint64_t dropped_by_driver_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_LOSS_COUNTER_H_
