#ifndef PMUKIT_IBS_PERFDATA_LOSS_COUNTER_H_
#define PMUKIT_IBS_PERFDATA_LOSS_COUNTER_H_

#include <algorithm>
#include <cstdint>
#include <map>

#include "pmukit/ibs/perfdata/cursor.h"
#include "pmukit/ibs/perfdata/format.h"
#include "pmukit/ibs/perfdata/gaps.h"
#include "pmukit/ibs/perfdata/record.h"

namespace pmukit::ibs::perfdata::internal {

// Adds up the records that the kernel had to drop, and the time for which it took no samples.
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
    } else if (record.type() == PERF_RECORD_THROTTLE || record.type() == PERF_RECORD_UNTHROTTLE) {
      AddThrottle(record.type() == PERF_RECORD_THROTTLE, body);
    }
  }

  void AddDamagedSample() { ++damaged_; }

  Gaps gaps() const {
    return {.lost = dropped_by_driver_ + std::max(overflowed_, closing_total_),
            .damaged = damaged_,
            .throttles = throttles_,
            .throttled_ns = throttled_ns_};
  }

 private:
  // perf record ends by writing each event's own count, which repeats the LOST records.
  static bool IsClosingTotal(const Record& record) {
    return record.time == 0 && record.event != nullptr &&
           (record.event->attr.read_format & kFormatLost) != 0;
  }

  // A throttle lasts until the next tick at most. Its end comes later only if the thread slept.
  void AddThrottle(bool starts, Cursor body) {
    constexpr uint64_t kLongestTick = 10'000'000;
    const uint64_t time = body.U64();
    body.U64();  // The event's id.
    const uint64_t stream = body.U64();
    if (starts) {
      ++throttles_;
      throttled_ns_ += kLongestTick;
      throttled_since_[stream] = time;
    } else if (const auto start = throttled_since_.extract(stream)) {
      throttled_ns_ -= kLongestTick - std::min(time - start.mapped(), kLongestTick);
    }
  }

  std::map<uint64_t, uint64_t> throttled_since_;  // By stream.
  uint64_t throttles_ = 0;
  uint64_t throttled_ns_ = 0;
  uint64_t damaged_ = 0;
  uint64_t overflowed_ = 0;
  uint64_t closing_total_ = 0;
  uint64_t dropped_by_driver_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_LOSS_COUNTER_H_
