#include "pmukit/ibs/record/machine.h"

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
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

}  // namespace pmukit::ibs
