#include "pmukit/ibs/record/machine.h"

#include <linux/capability.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/record/capabilities.h"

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

// Only the first namespace maps every user to itself. A kernel without namespaces has no map.
bool IsInUserNamespace(const fs::path& uid_map) {
  std::error_code ignored;
  std::string ranges = FirstLineOf(uid_map);
  absl::RemoveExtraAsciiWhitespace(&ranges);
  return fs::exists(uid_map, ignored) && ranges != "0 0 4294967295";
}

void AskPerf(const PerfRunner& run, Machine& machine) {
  const PerfOutcome outcome = run(machine.perf, {"perf", "--version"});
  if (outcome.status != 0) machine.perf_failure = internal::ComplaintOf(outcome);
  std::pair<int, int> version;
  if (std::sscanf(outcome.out.c_str(), "perf version %4d.%4d", &version.first, &version.second) ==
      2)
    machine.perf_version = version;
}

// Ubuntu's perf is a script that runs the one of the running kernel's package.
fs::path BinaryOfPerf(const fs::path& root, const Machine& machine) {
  const fs::path packaged = root / "usr/lib/linux-tools" / machine.kernel / "perf";
  std::error_code ignored;
  return internal::IsScript(machine.perf) && fs::exists(packaged, ignored) ? packaged
                                                                           : fs::path(machine.perf);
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

std::string internal::ComplaintOf(const PerfOutcome& outcome) {
  constexpr size_t kMostLines = 4;
  std::vector<std::string_view> lines;
  for (const std::string_view padded : absl::StrSplit(outcome.err, '\n', absl::SkipWhitespace())) {
    const std::string_view line = absl::StripAsciiWhitespace(padded);
    // What follows these is the same whatever the cause.
    if (lines.size() == kMostLines || line.starts_with("Usage:") ||
        line.starts_with("Consider adjusting")) {
      break;
    }
    if (line != "Error:") lines.push_back(line);
  }
  return lines.empty() ? absl::StrCat("it exits with ", outcome.status)
                       : absl::StrCat("it says \"", absl::StrJoin(lines, " "), "\"");
}

Machine ProbeMachine(const std::string& root, std::string_view search_path, const PerfRunner& run) {
  const fs::path proc = fs::path(root) / "proc";
  Machine machine = {
      .kernel = FirstLineOf(proc / "sys/kernel/osrelease"),
      .paranoid = NumberIn(FirstLineOf(proc / "sys/kernel/perf_event_paranoid")),
      .kptr_restrict = NumberIn(FirstLineOf(proc / "sys/kernel/kptr_restrict")).value_or(0),
      .max_sample_rate = NumberIn(FirstLineOf(proc / "sys/kernel/perf_event_max_sample_rate")),
      .in_user_namespace = IsInUserNamespace(proc / "self/uid_map"),
      .perf = internal::FindProgram("perf", search_path)};
  ReadCpu(FieldsOf(proc / "cpuinfo"), machine);
  if (!machine.perf.empty()) AskPerf(run, machine);
  if (!machine.in_user_namespace) {
    machine.perf_capabilities = internal::CapabilitiesAfterExec(
        FieldsOf(proc / "self/status"), internal::GrantOf(BinaryOfPerf(root, machine)));
  }
  for (const Pmu pmu : {Pmu::kOp, Pmu::kFetch}) {
    const fs::path folder = fs::path(root) / "sys/bus/event_source/devices" / NameOf(pmu);
    if (FirstLineOf(folder / "type").empty()) continue;
    machine.options[pmu] = NamesIn(folder / "format");
    machine.caps[pmu] = NamesIn(folder / "caps");
  }
  return machine;
}

namespace internal {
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

}  // namespace internal
}  // namespace pmukit::ibs
