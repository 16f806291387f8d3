#ifndef PMUKIT_IBS_STREAM_TRACKED_RUN_H_
#define PMUKIT_IBS_STREAM_TRACKED_RUN_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "pmukit/ibs/perfdata/sample_runs.h"
#include "pmukit/ibs/recognizer.h"
#include "pmukit/ibs/tasks/task_tracker.h"

namespace pmukit::ibs::internal {

// A run of samples, with what its threads were like while it lasted.
struct TrackedRun {
  // From that time on, the thread has a new context.
  struct Change {
    uint64_t time;
    uint32_t thread;  // In `run.threads`.
  };

  // These two append one for each of its samples, whose records are given. The first moves its
  // contexts to `all`, and the second needs `kinds`.
  void AppendContexts(std::span<const perfdata::Record> samples, std::vector<Context>& all,
                      std::vector<uint32_t>& context_of);
  void AppendRawSamples(std::span<const perfdata::Record> samples,
                        std::vector<RawSample>& raw) const;

  perfdata::internal::SampleRun run = {};
  std::vector<Context> contexts = {};  // One for each thread, and then one for each change.
  std::vector<Change> changes = {};    // By time.
  std::vector<RawSample> kinds = {};   // What those of `run` are.
};

// Follows the runs whose first sample has come in the order of time, but not yet their last.
class OpenRuns {
 public:
  OpenRuns(perfdata::internal::SampleRuns& runs, const TaskTracker& tasks)
      : runs_(runs), tasks_(tasks) {}

  // Each record must come to one of these. A sample that stands for a run gives true, and the
  // run is appended to `ended` if that was its last.
  bool TakeSample(const perfdata::Record& sample, std::deque<TrackedRun>& ended);
  // After the tracker has had it.
  void TakeOther(const perfdata::Record& record, bool may_change_contexts);

 private:
  struct Open {
    const perfdata::internal::SampleRun* run;
    TrackedRun tracked = {};
    uint64_t latest_time = 0;  // Of any record since it opened.
  };

  void Advance(uint64_t time);

  perfdata::internal::SampleRuns& runs_;
  const TaskTracker& tasks_;
  std::vector<Open> open_;
  uint64_t last_time_ = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_TRACKED_RUN_H_
