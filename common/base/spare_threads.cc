#include "pmukit/common/base/spare_threads.h"

#include <new>

#include "pmukit/common/base/pipeline.h"

namespace pmukit::internal {

void SpareThreads::Run(size_t count, absl::FunctionRef<void(size_t)> work) {
  if (count == 0) return;
  size_t taken = 0;
  for (size_t busy = busy_; taken + 1 < count && busy + 1 < jobs_;) {
    if (busy_.compare_exchange_weak(busy, busy + 1)) {
      ++taken;
      ++busy;
    }
  }
  const absl::Status status = RunInParallel(taken + 1, count, work);
  busy_ -= taken;
  if (!status.ok()) throw std::bad_alloc();
}

}  // namespace pmukit::internal
