#include "pmukit/ibs/summary.h"

#include <algorithm>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/cursor.h"
#include "pmukit/ibs/perfdata/format.h"

namespace pmukit::ibs {
namespace {

using internal::CaptureAccess;

class LossCounter {
 public:
  void Add(const perfdata::Record& record) {
    constexpr uint16_t kDroppedByFilter = 1 << 15;
    perfdata::internal::Cursor body(record.body());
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
  static bool IsClosingTotal(const perfdata::Record& record) {
    return record.time == 0 && record.event != nullptr &&
           (record.event->attr.read_format & perfdata::internal::kFormatLost) != 0;
  }

  uint64_t overflowed_ = 0;
  uint64_t closing_total_ = 0;
  uint64_t dropped_by_driver_ = 0;
};

void CountSamples(const std::vector<internal::RawSample>& samples, Summary& summary) {
  uint64_t raw = 0;
  uint64_t before_first = summary.first_time.value_or(0) - 1;  // Time 0 wraps, and never wins.
  uint64_t last = summary.last_time.value_or(0);
  for (const internal::RawSample& sample : samples) {
    ++summary.events[sample.record->event->index].samples;
    raw += sample.payload.empty() ? 0 : 1;
    before_first = std::min(before_first, sample.record->time - 1);
    last = std::max(last, sample.record->time);
  }
  summary.raw_samples += raw;
  if (last == 0) return;
  summary.first_time = before_first + 1;
  summary.last_time = last;
}

}  // namespace

absl::StatusOr<Summary> Summarize(Capture& capture) {
  Summary summary;
  LossCounter losses;
  internal::SampleBatch batch;
  for (bool more = true; more;) {
    PMUKIT_ASSIGN_OR_RETURN(more, CaptureAccess::Read(capture, batch));
    summary.events.resize(capture.header().events.size());
    CountSamples(batch.samples, summary);
    if (batch.samples.size() == batch.records.records.size()) continue;
    for (const perfdata::Record& record : batch.records.records) losses.Add(record);
  }
  summary.lost = losses.total();

  const internal::Recognizer& recognizer = CaptureAccess::RecognizerOf(capture);
  for (const perfdata::Event& event : capture.header().events) {
    EventSummary& counts = summary.events[event.index];
    counts.pmu = recognizer.PmuOf(event);
    summary.samples += counts.samples;
    if (counts.pmu == Pmu::kOp) summary.op_samples += counts.samples;
    if (counts.pmu == Pmu::kFetch) summary.fetch_samples += counts.samples;
  }
  summary.caps = recognizer.first_caps();
  summary.generation = summary.caps ? recognizer.cpu().TraitsFor(*summary.caps).generation
                                    : recognizer.cpu().generation();
  return summary;
}

}  // namespace pmukit::ibs
