#include "pmukit/ibs/record/reach.h"

#include <utility>
#include <vector>

#include "pmukit/ibs/record/event.h"
#include "pmukit/ibs/record/rules.h"

namespace pmukit::ibs::internal {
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

}  // namespace pmukit::ibs::internal
