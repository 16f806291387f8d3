#include "pmukit/ebb/runtime/probe.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ebb/runtime/kernel_group.h"
#include "pmukit/ebb/runtime/sampler.h"

namespace pmukit::ebb {
namespace {

constexpr Counter kCycles[] = {{{0x1001e}, Period(100'000)}};

bool BranchesKeepArriving() {
  constexpr int kEnough = 5;
  std::atomic<int> branches = 0;
  absl::StatusOr<Sampler> sampler = Sampler::Open(kCycles);
  const auto count = [](Overflow, void* context) { ++*static_cast<std::atomic<int>*>(context); };
  if (!sampler.ok() || !sampler->Start({count, &branches}).ok()) return false;
  for (int turn = 0; turn < 20'000'000; ++turn) {
    if (branches >= kEnough) return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<Cpu> ThisCpu() { return internal::ThisCpu(); }

absl::StatusOr<Cpu> Probe() {
  PMUKIT_ASSIGN_OR_RETURN(const Cpu cpu, internal::ThisCpu());
  PMUKIT_RETURN_IF_ERROR(Sampler::Open(kCycles).status());
  const pid_t child = fork();
  if (child == 0) _exit(BranchesKeepArriving() ? 0 : 1);
  int status = 0;
  if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
    return absl::ErrnoToStatus(errno, "cannot run the trial in a child process");
  }
  if (WIFSIGNALED(status)) {
    return absl::UnavailableError(absl::StrCat("the handler died of signal ", WTERMSIG(status),
                                               ", as it does under QEMU 10"));
  }
  if (status == 0) return cpu;
  return absl::UnavailableError(
      "the events open, but branches do not keep arriving, as under QEMU without -icount");
}

}  // namespace pmukit::ebb
