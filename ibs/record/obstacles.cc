#include "pmukit/ibs/record/obstacles.h"

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/ibs/record/machine.h"
#include "pmukit/ibs/record/recording.h"

namespace pmukit::ibs {
namespace internal {
namespace {

std::vector<Recording> Candidates(const Recording& wanted, const Machine& machine) {
  std::vector<Recording> candidates = {wanted};
  if (!wanted.request.exclude_kernel && !wanted.request.exclude_user &&
      (wanted.software_clock || CanExclude(machine, wanted.request.pmu))) {
    candidates.emplace_back(wanted).request.exclude_kernel = true;
  }
  if (!wanted.whole_machine && !wanted.software_clock)
    candidates.emplace_back(wanted).whole_machine = true;
  return candidates;
}

bool RulesAllow(const Recording& recording, const Machine& machine) {
  if (IsLockedDown(machine)) return false;
  if (!recording.request.exclude_kernel && !MaySampleKernel(machine)) return false;
  return recording.whole_machine ? MaySampleAll(machine)
                                 : recording.software_clock || FollowsProcesses(machine);
}

// Records a program that does nothing. Returns perf's complaint, if it has one.
std::optional<std::string> Try(const Recording& recording, const Machine& machine,
                               const PerfRunner& trial) {
  absl::StatusOr<std::vector<std::string>> words = EventWords(recording, machine);
  if (!words.ok()) return std::string(words.status().message());
  if (recording.whole_machine) words->emplace_back("-a");
  // Watching for BPF programs would make perf linger for a second.
  if (machine.perf_version >= std::pair(5, 2)) words->emplace_back("--no-bpf-event");
  words->insert(words->end(), {"-o", "-", "--", "/bin/sh", "-c", ":"});
  const PerfOutcome outcome = trial(machine.perf, *words);
  return outcome.status == 0 ? std::nullopt : std::optional(ComplaintOf(outcome));
}

// perf silently leaves out the kernel if it may not sample it, unless nothing else was asked for.
std::optional<std::string> TryKernel(const Machine& machine, const PerfRunner& trial) {
  return Try({.request = {.exclude_user = true}, .software_clock = true}, machine, trial);
}

}  // namespace

Reach ReachOf(const Recording& wanted, const Machine& machine, const PerfRunner& trial) {
  Reach reach;
  for (Recording& candidate : Candidates(wanted, machine)) {
    if (trial) {
      std::optional<std::string> complaint = Try(candidate, machine, trial);
      if (!complaint && !candidate.request.exclude_kernel && !MaySampleKernel(machine))
        complaint = TryKernel(machine, trial);
      if (reach.complaint.empty()) reach.complaint = complaint.value_or("");
      if (complaint) continue;
    } else if (!RulesAllow(candidate, machine)) {
      continue;
    }
    reach.possible = std::move(candidate);
    break;
  }
  return reach;
}

}  // namespace internal

namespace {

constexpr char kLookForGuards[] =
    "check whether a container's seccomp filter or a security module forbids perf_event_open, and "
    "what 'dmesg' says";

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

Obstacle WhyNoPerf(const Machine& machine) {
  if (machine.perf.empty())
    return {"there is no perf on PATH",
            "install it: the package is linux-perf, linux-tools or perf"};
  return {
      absl::StrCat(machine.perf, " does not work: ", machine.perf_failure),
      absl::StrContains(machine.perf_failure, "not found for kernel")
          ? absl::StrCat("install linux-tools-", machine.kernel, ", or put another perf on PATH")
          : "install it again, or put another perf on PATH"};
}

// `may` says what is left to a user without privileges.
Obstacle Paranoia(const Machine& machine, std::string_view may, bool stops_sampling) {
  std::string cause =
      absl::StrCat("perf_event_paranoid is ", *machine.paranoid, ", so an ordinary user may ", may);
  if (machine.in_user_namespace) {
    return {
        cause +
            "; in a user namespace, such as a rootless container's, root is an ordinary user too",
        "record outside it, or run 'sudo sysctl kernel.perf_event_paranoid=0' on the host",
        stops_sampling};
  }
  if (internal::IsLockedDown(machine))
    cause += "; above 2, only CAP_SYS_ADMIN serves, and not CAP_PERFMON";
  return {cause, "run as root, or 'sudo sysctl kernel.perf_event_paranoid=0'", stops_sampling};
}

// For what the rules do not explain.
Obstacle InPerfsWords(std::string_view what, const internal::Reach& reach, bool stops_sampling) {
  return {absl::StrCat("perf cannot ", what, ": ", reach.complaint), kLookForGuards,
          stops_sampling};
}

void AddPermissions(Machine machine, const PerfRunner& trial, std::vector<Obstacle>& obstacles) {
  // Every generation has the plain event.
  machine.generation = machine.generation.value_or(Generation::kFam10h);
  Recording wanted = {
      .request = {.pmu = machine.options.empty() ? Pmu::kOp : machine.options.begin()->first},
      .software_clock = machine.options.empty()};
  const internal::Reach reach = internal::ReachOf(wanted, machine, trial);
  if (!reach.possible) return obstacles.push_back(internal::WhyRefused(wanted, machine, reach));
  if (const std::optional<Obstacle> limit = internal::WhyDifferent(wanted, machine, reach))
    return obstacles.push_back(*limit);
  wanted.whole_machine = true;
  const internal::Reach whole = internal::ReachOf(wanted, machine, trial);
  if (whole.possible) return;
  obstacles.push_back(internal::MaySampleAll(machine)
                          ? InPerfsWords("record the whole machine", whole, false)
                          : Paranoia(machine, "sample only their own processes", false));
}

Obstacle WhyNoKernelNames(const Machine& machine) {
  const bool restricts = machine.kptr_restrict != 0;
  const bool is_paranoid = machine.paranoid > 1;
  return {absl::StrCat(restricts ? absl::StrCat("kptr_restrict is ", machine.kptr_restrict)
                                 : absl::StrCat("perf_event_paranoid is ", *machine.paranoid,
                                                " and perf lacks CAP_SYSLOG"),
                       ", so the kernel's code will have no names"),
          absl::StrCat("run 'sudo sysctl", restricts ? " kernel.kptr_restrict=0" : "",
                       is_paranoid ? " kernel.perf_event_paranoid=1" : "", "'"),
          false};
}

}  // namespace

std::vector<Obstacle> internal::MissingParts(const Machine& machine, bool needs_ibs) {
  std::vector<Obstacle> obstacles;
  if (needs_ibs && machine.options.empty()) obstacles.push_back(WhyNoPmu(machine));
  if (machine.perf.empty() || !machine.perf_failure.empty())
    obstacles.push_back(WhyNoPerf(machine));
  if (!machine.paranoid) {
    obstacles.push_back({"the kernel has no perf events",
                         "use one that was built with CONFIG_PERF_EVENTS, and mount /proc"});
  }
  return obstacles;
}

Obstacle internal::WhyRefused(const Recording& wanted, const Machine& machine, const Reach& reach) {
  if (ReachOf(wanted, machine, {}).possible) return InPerfsWords("open the event", reach, true);
  if (IsLockedDown(machine)) return Paranoia(machine, "not sample", true);
  if (wanted.whole_machine)
    return Paranoia(machine,
                    "name a command or a --pid, but only root may record the whole machine", true);
  if (!wanted.software_clock && !FollowsProcesses(machine))
    return Paranoia(
        machine, "not sample with IBS, which on this kernel records only the whole machine", true);
  return Paranoia(machine,
                  wanted.request.exclude_user
                      ? "not sample the kernel"
                      : "not sample with IBS, which cannot leave out the kernel without swfilt",
                  true);
}

std::optional<Obstacle> internal::WhyDifferent(const Recording& wanted, const Machine& machine,
                                               const Reach& reach) {
  if (reach.possible->whole_machine != wanted.whole_machine) {
    return Obstacle{
        "this kernel's IBS cannot follow a process, as before Linux 6.2, so the whole machine "
        "is recorded",
        "use the command that 'ibs record' offers afterwards, which selects your processes", false};
  }
  if (reach.possible->request.exclude_kernel == wanted.request.exclude_kernel) return std::nullopt;
  return MaySampleKernel(machine)
             ? InPerfsWords("sample the kernel", reach, false)
             : Paranoia(machine, "sample only their own processes, and not the kernel", false);
}

bool CanSampleClock(const Machine& machine, const PerfRunner& trial) {
  return internal::MissingParts(machine, false).empty() &&
         internal::ReachOf({.software_clock = true}, machine, trial).possible;
}

std::vector<Obstacle> ObstaclesOf(const Machine& machine, const PerfRunner& trial) {
  std::vector<Obstacle> obstacles = internal::MissingParts(machine, true);
  if (!machine.paranoid) return obstacles;
  AddPermissions(machine, internal::MissingParts(machine, false).empty() ? trial : PerfRunner(),
                 obstacles);
  if (!internal::MaySeeKernelNames(machine)) obstacles.push_back(WhyNoKernelNames(machine));
  if (std::optional<std::string> note =
          internal::NoteOnPeriod({.software_clock = machine.options.empty()}, machine))
    obstacles.push_back(
        {*std::move(note), "run 'sudo sysctl kernel.perf_event_max_sample_rate=100000'", false});
  return obstacles;
}

}  // namespace pmukit::ibs
