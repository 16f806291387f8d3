#include "pmukit/ibs/summary.h"

#include <algorithm>

#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs {
namespace {

using internal::CaptureAccess;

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
  internal::SampleBatch batch;
  for (bool more = true; more;) {
    PMUKIT_ASSIGN_OR_RETURN(more, CaptureAccess::Read(capture, batch));
    summary.events.resize(capture.header().events.size());
    CountSamples(batch.samples, summary);
  }
  summary.lost = capture.lost();

  const internal::Recognizer& recognizer = CaptureAccess::RecognizerOf(capture);
  for (const perfdata::Event& event : capture.header().events) {
    EventSummary& counts = summary.events[event.index];
    counts.pmu = recognizer.PmuOf(event);
    summary.samples += counts.samples;
    if (counts.pmu == Pmu::kOp) summary.op_samples += counts.samples;
    if (counts.pmu == Pmu::kFetch) summary.fetch_samples += counts.samples;
  }
  summary.caps = recognizer.first_caps();
  summary.generation = recognizer.cpu().generation();
  // Older generations share their caps words.
  if (!summary.generation && summary.caps && summary.caps->Get<"Zen4">()) {
    summary.generation = recognizer.cpu().TraitsFor(*summary.caps).generation;
  }
  return summary;
}

}  // namespace pmukit::ibs
