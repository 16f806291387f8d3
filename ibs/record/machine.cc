#include "pmukit/ibs/record/machine.h"

#include <linux/capability.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/family.h"

namespace pmukit::ibs {
namespace {

namespace fs = std::filesystem;
using Fields = std::map<std::string, std::string>;

// Empty if it cannot be read.
std::string FirstLineOf(const fs::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return std::string(absl::StripAsciiWhitespace(line));
}

std::optional<int> NumberIn(std::string_view text) {
  int number = 0;
  return absl::SimpleAtoi(text, &number) ? std::optional(number) : std::nullopt;
}

// The "KEY: VALUE" lines before the first empty one.
Fields FieldsOf(const fs::path& path) {
  Fields fields;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line) && !line.empty();) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(line, absl::MaxSplits(':', 1));
    fields.emplace(absl::StripAsciiWhitespace(parts.first),
                   absl::StripAsciiWhitespace(parts.second));
  }
  return fields;
}

// Those of its files that do not say 0.
std::set<std::string> NamesIn(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code failure;
  for (fs::directory_iterator one(folder, failure); one != fs::directory_iterator();
       one.increment(failure)) {
    if (FirstLineOf(one->path()) != "0") names.insert(one->path().filename());
  }
  return names;
}

void ReadCpu(Fields fields, Machine& machine) {
  const std::set<std::string_view> flags = absl::StrSplit(fields["flags"], ' ');
  machine.cpu = fields["model name"];
  machine.is_amd = fields["vendor_id"] == "AuthenticAMD" || fields["vendor_id"] == "HygonGenuine";
  machine.is_virtual = flags.contains("hypervisor");
  machine.cpu_has_ibs = flags.contains("ibs");
  if (!machine.is_amd) return;
  machine.generation =
      Cpu::FromId(NumberIn(fields["cpu family"]).value_or(0), NumberIn(fields["model"]).value_or(0))
          .generation();
}

Obstacle WhyNoPmu(const Machine& machine) {
  if (!machine.is_amd)
    return {"this is no AMD CPU, and only those have IBS", "record on an AMD machine"};
  if (machine.is_virtual) {
    return {"this is a virtual machine, and its hypervisor does not pass IBS on",
            "record on the host, or on a bare-metal instance"};
  }
  if (!machine.cpu_has_ibs)
    return {"the CPU does not offer IBS", "enable IBS in the firmware's settings, if they have it"};
  return {"the kernel has no ibs_op PMU",
          "check that /sys is mounted, and what 'dmesg | grep -i ibs' says"};
}

// The highest perf_event_paranoid at which an ordinary user can sample with IBS.
int HighestParanoid(const Machine& machine) {
  if (!internal::FollowsProcesses(machine)) return 0;
  const bool can_leave_kernel_out = machine.generation >= Generation::kZen6 ||
                                    std::ranges::any_of(machine.options, [](const auto& pmu) {
                                      return pmu.second.contains("swfilt");
                                    });
  return can_leave_kernel_out ? 2 : 1;
}

void AddPermissions(const Machine& machine, std::vector<Obstacle>& obstacles) {
  if (internal::MaySampleAll(machine)) return;
  const std::string cause =
      absl::StrCat("perf_event_paranoid is ", *machine.paranoid, ", so an ordinary user may ");
  const std::string remedy = "run as root, or 'sudo sysctl kernel.perf_event_paranoid=0'";
  if (*machine.paranoid > HighestParanoid(machine))
    return obstacles.push_back({cause + "not sample with IBS", remedy});
  obstacles.push_back({cause + (internal::MaySampleKernel(machine)
                                    ? "sample only their own processes"
                                    : "sample only their own processes, and not the kernel"),
                       remedy, false});
}

}  // namespace

std::string internal::FindProgram(std::string_view name, std::string_view search_path) {
  for (const std::string_view folder :
       absl::StrSplit(absl::StrContains(name, '/') ? "" : search_path, ':')) {
    const fs::path path = fs::path(folder.empty() ? "." : folder) / name;
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
  }
  return "";
}

bool internal::MaySampleKernel(const Machine& machine) {
  return machine.is_privileged || machine.paranoid <= 1;
}
bool internal::MaySampleAll(const Machine& machine) {
  return machine.is_privileged || machine.paranoid <= 0;
}

bool internal::FollowsProcesses(const Machine& machine) {
  std::pair<int, int> version;
  return std::sscanf(machine.kernel.c_str(), "%4d.%4d", &version.first, &version.second) != 2 ||
         version >= std::pair(6, 2);
}

Machine ProbeMachine(const std::string& root, std::string_view search_path) {
  const fs::path proc = fs::path(root) / "proc";
  Machine machine = {
      .kernel = FirstLineOf(proc / "sys/kernel/osrelease"),
      .paranoid = NumberIn(FirstLineOf(proc / "sys/kernel/perf_event_paranoid")),
      .kptr_restrict = NumberIn(FirstLineOf(proc / "sys/kernel/kptr_restrict")).value_or(0),
      .perf = internal::FindProgram("perf", search_path)};
  ReadCpu(FieldsOf(proc / "cpuinfo"), machine);
  if (uint64_t bits = 0; absl::SimpleHexAtoi(FieldsOf(proc / "self/status")["CapEff"], &bits)) {
    machine.is_privileged = ((bits >> CAP_PERFMON | bits >> CAP_SYS_ADMIN) & 1) != 0;
    machine.has_syslog = (bits >> CAP_SYSLOG & 1) != 0;
  }
  for (const Pmu pmu : {Pmu::kOp, Pmu::kFetch}) {
    const fs::path folder = fs::path(root) / "sys/bus/event_source/devices" / NameOf(pmu);
    if (FirstLineOf(folder / "type").empty()) continue;
    machine.options[pmu] = NamesIn(folder / "format");
    machine.caps[pmu] = NamesIn(folder / "caps");
  }
  return machine;
}

std::vector<Obstacle> ObstaclesOf(const Machine& machine) {
  std::vector<Obstacle> obstacles;
  if (machine.options.empty()) obstacles.push_back(WhyNoPmu(machine));
  if (machine.perf.empty())
    obstacles.push_back(
        {"there is no perf on PATH", "install it: the package is linux-perf, linux-tools or perf"});
  if (!machine.paranoid) {
    obstacles.push_back({"the kernel has no perf events",
                         "use one that was built with CONFIG_PERF_EVENTS, and mount /proc"});
    return obstacles;
  }
  AddPermissions(machine, obstacles);
  if (!machine.options.empty() && !internal::FollowsProcesses(machine)) {
    obstacles.push_back({"before Linux 6.2, IBS records only the whole machine",
                         "pick a process afterwards, with --comm or --pid", false});
  }
  if (machine.kptr_restrict > 1 || (machine.kptr_restrict == 1 && !machine.has_syslog)) {
    obstacles.push_back({absl::StrCat("kptr_restrict is ", machine.kptr_restrict,
                                      ", so the kernel's code will have no names"),
                         "run 'sudo sysctl kernel.kptr_restrict=0'", false});
  }
  return obstacles;
}

}  // namespace pmukit::ibs
