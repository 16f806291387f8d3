#ifndef PMUKIT_IBS_RECORD_RULES_H_
#define PMUKIT_IBS_RECORD_RULES_H_

#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/record/machine.h"

// What Linux lets perf do, as far as that can be told without trying.
namespace pmukit::ibs::internal {

// Above 2, a patch of Debian's and Ubuntu's kernels lets only CAP_SYS_ADMIN open any event.
bool IsLockedDown(const Machine& machine);

// Whatever the event.
bool MaySampleKernel(const Machine& machine);
bool MaySampleAll(const Machine& machine);
bool MaySeeKernelNames(const Machine& machine);

// Or else IBS serves only whole CPUs.
bool FollowsProcesses(const Machine& machine);

// Whether the PMU can leave out the kernel's code, or the user's.
bool CanExclude(const Machine& machine, Pmu pmu);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECORD_RULES_H_
