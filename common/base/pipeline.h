#ifndef PMUKIT_COMMON_BASE_PIPELINE_H_
#define PMUKIT_COMMON_BASE_PIPELINE_H_

#include <cstddef>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace pmukit::internal {

// The three steps of a task. Each gets the number of its worker, below `workers`, so that the
// caller can keep one task's state for each.
struct PipelineSteps {
  // Fetches a task, or returns false when none is left. Runs in one worker at a time.
  absl::FunctionRef<absl::StatusOr<bool>(size_t worker)> take;
  // Runs in many workers at once. It must not throw.
  absl::FunctionRef<void(size_t worker)> work;
  // Runs in one worker at a time, in the order in which the tasks were taken.
  absl::FunctionRef<absl::Status(size_t worker)> emit;
};

// Runs tasks on `workers` threads, the caller's included, and returns the first failure in task
// order. All the tasks before that one have been emitted, and none after it.
absl::Status RunPipeline(size_t workers, const PipelineSteps& steps);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_PIPELINE_H_
