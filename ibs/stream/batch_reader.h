#ifndef PMUKIT_IBS_STREAM_BATCH_READER_H_
#define PMUKIT_IBS_STREAM_BATCH_READER_H_

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/stream/deferred_chains.h"
#include "pmukit/ibs/stream/group_counts.h"
#include "pmukit/ibs/stream/tracked_batch.h"
#include "pmukit/ibs/stream/user_registers.h"
#include "pmukit/ibs/tasks/task_tracker.h"

namespace pmukit::ibs::internal {

// The one step of a sample's way that is serial. Where the reader condenses runs of samples, it
// takes time only for each run and each other record. It must outlive the use of its batches.
class BatchReader {
 public:
  struct Options {
    bool joins_deferred_chains = false;  // Their samples then come late.
    bool maps_kernel = false;            // As for TaskTracker.
    size_t jobs = 1;                     // That may search the file for runs.
  };

  BatchReader(Capture& capture, NamePool& names, Options options);

  // Refills `batch`, or returns false at the end.
  absl::StatusOr<bool> Read(TrackedBatch& batch);

  // If it searches for runs, other threads can help it as in SampleRuns::SearchAhead.
  bool searches() const { return runs_ != nullptr; }
  bool SearchAhead() { return runs_->SearchAhead(); }

 private:
  // A thread's context in the batch, unless `epoch` is over.
  struct Recent {
    uint64_t pid_and_tid = 0;
    uint64_t epoch = 0;
    uint32_t context = 0;
  };

  void CopyHeader(TrackedBatch& batch);
  std::shared_ptr<const std::vector<EventKind>> Events();
  void FollowTasks(TrackedBatch& batch);
  void AddEndedRuns(TrackedBatch& batch);

  Capture& capture_;
  NamePool& names_;
  const Options options_;
  TaskTracker tasks_;
  size_t records_per_read_;
  perfdata::internal::SampleRuns* runs_ = nullptr;
  std::optional<OpenRuns> open_runs_;
  std::deque<TrackedRun> ended_runs_;
  DeferredChains deferred_;
  MixedRegisters mixed_registers_;
  GroupCounts groups_;
  std::vector<std::optional<Pmu>> pmus_;  // What `events_` was made from.
  std::shared_ptr<const std::vector<EventKind>> events_;
  std::shared_ptr<const Topology> topology_;
  absl::StatusOr<bool> more_ = true;
  std::optional<uint64_t> start_time_;
  uint64_t sequence_ = 0;
  uint64_t epoch_ = 0;
  std::array<Recent, 1024> recent_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_BATCH_READER_H_
