#ifndef PMUKIT_EBB_RUNTIME_KERNEL_GROUP_H_
#define PMUKIT_EBB_RUNTIME_KERNEL_GROUP_H_

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"
#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"

namespace pmukit::ebb::internal {

// kUnimplemented, with the reason, where there are no event-based branches.
absl::StatusOr<Cpu> ThisCpu();

// The calling thread's perf events. Only while they hold the PMU may a program touch the counters;
// otherwise that raises SIGILL.
class KernelGroup {
 public:
  // It starts disabled.
  static absl::StatusOr<KernelGroup> Open(std::span<const Event> events, Exclude exclude);

  absl::Status TakePmu() const;
  bool HoldsPmu() const;
  // Closing is not enough, since a forked child may have the descriptors too.
  void ReleasePmu() const;

 private:
  std::vector<pmukit::internal::Descriptor> events_;
};

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_RUNTIME_KERNEL_GROUP_H_
