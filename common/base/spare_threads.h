#ifndef PMUKIT_COMMON_BASE_SPARE_THREADS_H_
#define PMUKIT_COMMON_BASE_SPARE_THREADS_H_

#include <atomic>
#include <cstddef>

#include "absl/functional/function_ref.h"

namespace pmukit::internal {

// A budget of threads for long work that a worker meets by surprise, such as unpacking a large
// file, and that the other workers will wait for. Any thread may use it.
class SpareThreads {
 public:
  // All its users together then start fewer than `jobs` threads at a time. At first it is 1.
  void SetJobs(size_t jobs) { jobs_ = jobs; }

  // As RunInParallel, on the caller's thread and those that are free. It throws std::bad_alloc if
  // `work` did.
  void Run(size_t count, absl::FunctionRef<void(size_t)> work);

 private:
  std::atomic<size_t> jobs_ = 1;
  std::atomic<size_t> busy_ = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_SPARE_THREADS_H_
