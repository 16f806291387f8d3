#ifndef PMUKIT_COMMON_BASE_PIPELINE_H_
#define PMUKIT_COMMON_BASE_PIPELINE_H_

#include <cstddef>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Work on several threads, the caller's included. They start as tasks come, so little work takes
// few, and fewer do it if no more can be started.
// Running out of memory in any of them is a failure, not an exception.
namespace pmukit::internal {

// More would only cost memory.
inline constexpr size_t kMostJobs = 1024;

// The steps of a task. Each gets the number of its worker, below `workers`, so that the caller can
// keep one task's state for each.
struct PipelineSteps {
  // Fetches a task, or returns false when none is left. Runs in one worker at a time.
  absl::FunctionRef<absl::StatusOr<bool>(size_t worker)> take;
  // Runs in many workers at once.
  absl::FunctionRef<absl::Status(size_t worker)> work;
  // Runs in one worker at a time, in the order in which the tasks were taken. Without it, no worker
  // waits for another's task.
  std::optional<absl::FunctionRef<absl::Status(size_t worker)>> emit = {};
  // Runs in many workers at once between their tasks, so that no emit waits for it.
  std::optional<absl::FunctionRef<void()>> aside = {};
  // A short piece of work that shortens `take`, for the workers that wait to take. It runs in many
  // at once, beside `take`, and returns false if it has nothing to do just now.
  std::optional<absl::FunctionRef<bool()>> meanwhile = {};
};

// With `emit`, it returns the first failure in task order: all the tasks before that one have been
// emitted, and none after it.
absl::Status RunPipeline(size_t workers, const PipelineSteps& steps);

// Calls `work` with each number below `count`, starting with the lowest.
absl::Status RunInParallel(size_t workers, size_t count, absl::FunctionRef<void(size_t)> work);

// Runs `work` on this thread alone.
absl::Status CatchOutOfMemory(absl::FunctionRef<absl::Status()> work);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_PIPELINE_H_
