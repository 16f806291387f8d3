#include "pmukit/ibs/record/rules.h"

#include <linux/capability.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

#include "absl/strings/match.h"

namespace pmukit::ibs::internal {
namespace {

bool Has(const Machine& machine, int capability) {
  return (machine.perf_capabilities >> capability & 1) != 0;
}

bool IsPrivileged(const Machine& machine) {
  return Has(machine, CAP_SYS_ADMIN) || (Has(machine, CAP_PERFMON) && !IsLockedDown(machine));
}

// A version that cannot be read counts as new.
bool IsAtLeast(const Machine& machine, int major, int minor) {
  std::pair<int, int> version;
  return std::sscanf(machine.kernel.c_str(), "%4d.%4d", &version.first, &version.second) != 2 ||
         version >= std::pair(major, minor);
}

// An event term shows the age of the driver, which a distribution may have made newer than the
// kernel's version says.
bool Takes(const Machine& machine, const std::string& term) {
  return std::ranges::any_of(machine.options,
                             [&](const auto& pmu) { return pmu.second.contains(term); });
}

// Such as 5.14.0-427.13.1.el9_4.x86_64, which has the driver of Linux 6.6.
bool IsRhel94OrLater(const Machine& machine) {
  constexpr int kBuildOfRhel94 = 427;
  int build = 0;
  return absl::StrContains(machine.kernel, ".el9") &&
         std::sscanf(machine.kernel.c_str(), "5.14.0-%6d", &build) == 1 && build >= kBuildOfRhel94;
}

}  // namespace

bool IsLockedDown(const Machine& machine) {
  return machine.paranoid > 2 && !Has(machine, CAP_SYS_ADMIN);
}

bool MaySampleKernel(const Machine& machine) {
  return IsPrivileged(machine) || machine.paranoid <= 1;
}

bool MaySampleAll(const Machine& machine) { return IsPrivileged(machine) || machine.paranoid <= 0; }

bool MaySeeKernelNames(const Machine& machine) {
  return (machine.kptr_restrict == 0 && machine.paranoid <= 1) ||
         (machine.kptr_restrict <= 1 && Has(machine, CAP_SYSLOG));
}

bool FollowsProcesses(const Machine& machine) {
  return IsAtLeast(machine, 6, 2) || IsRhel94OrLater(machine) || Takes(machine, "swfilt") ||
         Takes(machine, "ldlat");
}

bool CanExclude(const Machine& machine, Pmu pmu) {
  const auto options = machine.options.find(pmu);
  if (options != machine.options.end() && options->second.contains("swfilt")) return true;
  // The release that began to use Zen 6's own filter also brought these terms.
  return machine.generation >= Generation::kZen6 &&
         (IsAtLeast(machine, 7, 1) || Takes(machine, "fetchlat") || Takes(machine, "strmst"));
}

}  // namespace pmukit::ibs::internal
