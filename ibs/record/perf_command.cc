#include "pmukit/ibs/record/perf_command.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/record/obstacles.h"
#include "pmukit/ibs/record/recording.h"

namespace pmukit::ibs {
namespace {

absl::Status CannotSample(const Obstacle& obstacle, std::string_view hint = "") {
  return absl::FailedPreconditionError(
      absl::StrCat("cannot sample: ", obstacle.cause, "; ", obstacle.remedy, hint));
}

absl::Status CheckParts(const Recording& recording, const Machine& machine) {
  const std::vector<Obstacle> missing = internal::MissingParts(machine, !recording.software_clock);
  if (missing.empty()) return absl::OkStatus();
  return CannotSample(
      missing.front(),
      machine.options.empty() && !recording.software_clock
          ? ".\nWithout the options of IBS, a software clock samples here, as with --software-clock"
          : "");
}

// perf's watch for BPF programs makes it linger for a second, and names only the kernel's samples.
bool CanSkipBpf(const Recording& recording, const Machine& machine) {
  const auto may_add_event = [](std::string_view word) {
    return word.starts_with("-e") || word.starts_with("--event");
  };
  return recording.request.exclude_kernel && machine.perf_version >= std::pair(5, 2) &&
         std::ranges::none_of(recording.perf_options, may_add_event);
}

absl::StatusOr<std::vector<std::string>> WordsOf(const Recording& recording,
                                                 const Machine& machine) {
  PMUKIT_ASSIGN_OR_RETURN(std::vector<std::string> words, internal::EventWords(recording, machine));
  const auto add = [&](const auto&... more) { (words.emplace_back(more), ...); };
  if (CanSkipBpf(recording, machine)) add("--no-bpf-event");
  if (!recording.call_graph.empty()) add("--call-graph", recording.call_graph);
  words.insert(words.end(), recording.perf_options.begin(), recording.perf_options.end());
  if (recording.whole_machine) {
    add("-a");
  } else if (!recording.pids.empty()) {
    add("-p", absl::StrJoin(recording.pids, ","));
  }
  add("-o", recording.output);
  if (!recording.command.empty()) add("--");
  words.insert(words.end(), recording.command.begin(), recording.command.end());
  return words;
}

}  // namespace

absl::StatusOr<PerfCommand> PerfCommandFor(Recording wanted, const Machine& machine,
                                           const PerfRunner& trial) {
  wanted.whole_machine |= wanted.command.empty() && wanted.pids.empty();
  const bool falls_back = machine.options.empty() && !wanted.software_clock && !wanted.needs_ibs &&
                          !internal::AsksForIbs(wanted);
  wanted.software_clock |= falls_back;
  PMUKIT_RETURN_IF_ERROR(CheckParts(wanted, machine));
  PMUKIT_RETURN_IF_ERROR(internal::EventWords(wanted, machine).status());
  const internal::Reach reach = internal::ReachOf(wanted, machine, trial);
  if (!reach.possible) return CannotSample(internal::WhyRefused(wanted, machine, reach));

  PerfCommand perf;
  PMUKIT_ASSIGN_OR_RETURN(perf.words, WordsOf(*reach.possible, machine));
  perf.records_others = reach.possible->whole_machine && !wanted.whole_machine;
  perf.software_clock = wanted.software_clock;
  if (wanted.software_clock) {
    perf.notes.push_back(absl::StrCat(
        falls_back ? "this machine has no IBS, so a software clock samples in its place"
                   : "this samples with a software clock, and not with IBS",
        ": it shows where time goes and which data is waited for, but no cache levels or "
        "latencies"));
  }
  if (const std::optional<Obstacle> limit = internal::WhyDifferent(wanted, machine, reach)) {
    perf.notes.push_back(perf.records_others ? absl::StrCat(limit->cause, "; ", limit->remedy)
                                             : "only user code is recorded: " + limit->cause);
  }
  if (std::optional<std::string> note = internal::NoteOnPeriod(wanted, machine))
    perf.notes.push_back(*std::move(note));
  return perf;
}

}  // namespace pmukit::ibs
