#ifndef PMUKIT_IBS_RECORD_MACHINE_H_
#define PMUKIT_IBS_RECORD_MACHINE_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/ibs/generation.h"

// The facts that decide whether a Linux machine can sample with IBS.
namespace pmukit::ibs {

struct PerfOutcome {
  int status = 0;
  std::string out = {};
  std::string err = {};
};

// Runs the perf at `path` out of the user's sight. `words` start with "perf".
using PerfRunner =
    std::function<PerfOutcome(const std::string& path, const std::vector<std::string>& words)>;

// What /proc, /sys and perf say.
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
  std::optional<int> max_sample_rate = {};  // In a second, for each event and CPU.
  bool in_user_namespace = false;

  std::string perf = {};          // Its path. It is empty if there is none.
  std::string perf_failure = {};  // What it says if it cannot even tell its version.
  std::pair<int, int> perf_version = {};
  uint64_t perf_capabilities = 0;  // Bits by CAP_ number, of those that the kernel heeds.
};

// `root` holds proc and sys. perf is looked for in `search_path`, which is like $PATH.
Machine ProbeMachine(const std::string& root, std::string_view search_path, const PerfRunner& run);

namespace internal {

// Empty if there is none.
std::string FindProgram(std::string_view name, std::string_view search_path);

// The start of what a perf that failed has said, as one line.
std::string ComplaintOf(const PerfOutcome& outcome);

// What Linux lets perf do, as far as that can be told without trying.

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

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_MACHINE_H_
