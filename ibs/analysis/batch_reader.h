#ifndef PMUKIT_IBS_ANALYSIS_BATCH_READER_H_
#define PMUKIT_IBS_ANALYSIS_BATCH_READER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/symbols/task_tracker.h"

namespace pmukit::ibs::internal {

// Some samples, with all that a worker needs to know of the capture at their time.
struct TrackedBatch {
  SampleBatch raw;
  uint64_t first_sequence = 0;
  std::vector<Context> contexts;
  std::vector<uint32_t> context_of;  // By sample.
  std::string host;
  std::vector<std::string> event_names;
};

// The one step of a sample's way that is serial. It must outlive the use of its batches.
class BatchReader {
 public:
  BatchReader(Capture& capture, NamePool& names)
      : capture_(capture), tasks_(capture.name(), names) {}

  // Refills `batch`, or returns false at the end.
  absl::StatusOr<bool> Read(TrackedBatch& batch);

 private:
  // A thread's context in the batch, unless `epoch` is over.
  struct Recent {
    uint64_t pid_and_tid = 0;
    uint64_t epoch = 0;
    uint32_t context = 0;
  };

  Capture& capture_;
  TaskTracker tasks_;
  uint64_t sequence_ = 0;
  uint64_t epoch_ = 0;
  std::array<Recent, 1024> recent_;
};

// The event's name, or its number if the capture has none.
std::string NameOf(const perfdata::Event& event);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_BATCH_READER_H_
