#include "pmukit/ebb/runtime/kernel_group.h"

#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ebb/perf_event.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/runtime/layout.h"

namespace pmukit::ebb::internal {
namespace {

constexpr uint64_t kHwcap2Ebb = 0x10000000;

int OpenEvent(perf_event_attr attr, int leader) {
  const auto open = [&] {
    return static_cast<int>(
        syscall(SYS_perf_event_open, &attr, 0, -1, leader, PERF_FLAG_FD_CLOEXEC));
  };
  // exec keeps EBBHR, so the event must not survive it, even if a forked child has its descriptor.
  attr.remove_on_exec = 1;
  const int descriptor = open();
  if (descriptor >= 0 || errno != EINVAL) return descriptor;
  attr.remove_on_exec = 0;  // Before Linux 5.13.
  return open();
}

absl::Status OpenError(int error, Event event, Exclude exclude) {
  const std::string what = "cannot open event " + ToString(event);
  if (error != EACCES && error != EPERM) return absl::ErrnoToStatus(error, what);
  return absl::PermissionDeniedError(absl::StrCat(
      what, ": permission denied; run as root, or set kernel.perf_event_paranoid to ",
      exclude.kernel ? 2 : 1, " or less (a container must also allow perf_event_open)"));
}

}  // namespace

absl::StatusOr<Cpu> ThisCpu() {
  if (!PMUKIT_EBB_HARDWARE) {
    return absl::UnimplementedError("event-based branches are unsupported here: they need ppc64le");
  }
  if ((getauxval(AT_HWCAP2) & kHwcap2Ebb) == 0) {
    return absl::UnimplementedError(
        "event-based branches are unsupported here: the kernel has no PMU driver that offers them");
  }
  const char* platform = reinterpret_cast<const char*>(getauxval(AT_PLATFORM));
  absl::StatusOr<Cpu> cpu = ParseCpu(platform);
  if (cpu.ok()) return cpu;
  return absl::UnimplementedError(absl::StrCat(
      "event-based branches are unsupported here: the events of ", platform, " are unknown"));
}

absl::StatusOr<KernelGroup> KernelGroup::Open(std::span<const Event> events, Exclude exclude) {
  KernelGroup group;
  for (const Event& event : events) {
    const bool leads = group.events_.empty();
    const int descriptor =
        OpenEvent(ToAttr(event, leads, exclude), leads ? -1 : group.events_.front().number());
    if (descriptor < 0) return OpenError(errno, event, exclude);
    group.events_.emplace_back(descriptor);
  }
  return group;
}

absl::Status KernelGroup::TakePmu() const {
  if (ioctl(events_.front().number(), PERF_EVENT_IOC_ENABLE, 0) != 0) {
    return absl::ErrnoToStatus(errno, "cannot enable the events");
  }
  if (HoldsPmu()) return absl::OkStatus();
  return absl::UnavailableError(
      "another pinned perf event holds the PMU, such as a system-wide profiler's");
}

// A pinned group that could not be scheduled reads as the end of the file.
bool KernelGroup::HoldsPmu() const {
  uint64_t no_count = 0;
  return read(events_.front().number(), &no_count, sizeof(no_count)) > 0;
}

void KernelGroup::ReleasePmu() const { ioctl(events_.front().number(), PERF_EVENT_IOC_DISABLE, 0); }

}  // namespace pmukit::ebb::internal
