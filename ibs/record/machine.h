#ifndef PMUKIT_IBS_RECORD_MACHINE_H_
#define PMUKIT_IBS_RECORD_MACHINE_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/generation.h"

// Whether a Linux machine can sample with IBS.
namespace pmukit::ibs {

// What /proc and /sys say.
struct Machine {
  std::string cpu = {};
  bool is_amd = false;  // Or Hygon.
  bool is_virtual = false;
  bool cpu_has_ibs = false;
  std::optional<Generation> generation = {};
  std::string kernel = {};
  // For each PMU that the kernel has, the event terms that it takes, such as "ldlat".
  std::map<Pmu, std::set<std::string>> options = {};
  std::map<Pmu, std::set<std::string>> caps = {};
  std::optional<int> paranoid = {};  // There is none if the kernel has no perf events.
  int kptr_restrict = 0;
  bool is_privileged = false;  // This process has CAP_PERFMON or CAP_SYS_ADMIN,
  bool has_syslog = false;     // and CAP_SYSLOG.
  std::string perf = {};       // Its path. It is empty if there is none.
};

// `root` holds proc and sys. `search_path` is like $PATH.
Machine ProbeMachine(const std::string& root, std::string_view search_path);

struct Obstacle {
  std::string cause;
  std::string remedy;
  bool stops_sampling = true;  // Or else it only limits it.
};

// Those that stop sampling come first.
std::vector<Obstacle> ObstaclesOf(const Machine& machine);

namespace internal {

// Empty if there is none.
std::string FindProgram(std::string_view name, std::string_view search_path);

// What this process may sample, whatever the event.
bool MaySampleKernel(const Machine& machine);
bool MaySampleAll(const Machine& machine);

// Before Linux 6.2, IBS serves only whole CPUs.
bool FollowsProcesses(const Machine& machine);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_MACHINE_H_
