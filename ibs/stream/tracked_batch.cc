#include "pmukit/ibs/stream/tracked_batch.h"

#include <span>

namespace pmukit::ibs::internal {

// The reader has made room for the records, so those that samples point to do not move.
void TrackedBatch::UnpackRuns() {
  std::vector<perfdata::Record>& records = raw.records.records;
  for (TrackedRun& one : runs) {
    one.run.AppendTo(records);
    const auto samples = std::span(records).last(one.run.count);
    one.AppendContexts(samples, contexts, context_of);
    one.AppendRawSamples(samples, raw.samples);
  }
  runs.clear();
  if (!extras.empty()) extras.resize(raw.samples.size());
}

}  // namespace pmukit::ibs::internal
