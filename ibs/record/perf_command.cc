#include "pmukit/ibs/record/perf_command.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"

namespace pmukit::ibs {
namespace {

absl::Status Refuse(const auto&... cause) {
  return absl::FailedPreconditionError(absl::StrCat(cause...));
}

absl::Status CheckMachine(const Recording& recording, Machine machine) {
  const bool lacks_ibs = machine.options.empty() && !recording.software_clock;
  if (recording.software_clock) {
    // It is as if the newest kernel had the newest IBS.
    machine.options[Pmu::kOp] = {"swfilt"};
    machine.kernel.clear();
  }
  const std::vector<Obstacle> obstacles = ObstaclesOf(machine);
  if (obstacles.empty() || !obstacles.front().stops_sampling) return absl::OkStatus();
  return Refuse("cannot sample: ", obstacles.front().cause, "; ", obstacles.front().remedy,
                lacks_ibs ? ".\nTo try pmukit here, --software-clock samples without IBS, and so "
                            "without misses or latencies"
                          : "");
}

absl::StatusOr<std::string> IbsEvent(Request& request, const Machine& machine) {
  const auto options = machine.options.find(request.pmu);
  if (options == machine.options.end())
    return Refuse("the kernel has no ", NameOf(request.pmu), " PMU");
  if (!machine.generation) return Refuse("the generation of this CPU is not known; --cpu names it");
  const auto config = Pack(request, *machine.generation);
  if (!config.ok()) return ToStatus(config.refusal());
  request = config->request;
  std::vector<std::string> terms = PerfTerms(request);
  if (Config2(config->config2).Get<"swfilt">()) terms.emplace_back("swfilt");
  for (const std::string& term : terms) {
    const std::string name = term.substr(0, term.find('='));
    if (options->second.contains(name)) continue;
    return Refuse("the running kernel, ", machine.kernel, ", does not take ", name, " for ",
                  NameOf(request.pmu),
                  name == "swfilt" ? ", which --exclude needs; use a newer one, or filter "
                                     "afterwards with --user or --kernel"
                                   : "; use a newer one");
  }
  return PerfEventName(*config);
}

absl::StatusOr<std::string> ClockEvent(const Request& request) {
  constexpr uint64_t kShortestPeriod = 10'000;  // The kernel's, in nanoseconds.
  if (request.pmu != Pmu::kOp || !PerfTerms(request).empty())
    return Refuse("a software clock takes no option of IBS");
  if (request.period < kShortestPeriod)
    return Refuse("the period of a software clock must be at least 10000 nanoseconds");
  if (request.exclude_user && request.exclude_kernel)
    return Refuse("excluding both user and kernel code leaves nothing to sample");
  return absl::StrCat("cpu-clock", request.exclude_kernel ? ":u" : "",
                      request.exclude_user ? ":k" : "");
}

}  // namespace

absl::StatusOr<PerfCommand> PerfCommandFor(const Recording& recording, const Machine& machine) {
  PMUKIT_RETURN_IF_ERROR(CheckMachine(recording, machine));
  PerfCommand perf;
  bool is_whole = recording.whole_machine || (recording.command.empty() && recording.pids.empty());
  if (!is_whole && !recording.software_clock && !internal::FollowsProcesses(machine)) {
    is_whole = true;
    perf.notes.emplace_back(
        "before Linux 6.2, IBS cannot follow a process, so the whole machine is recorded; pick "
        "yours afterwards with --comm or --pid");
  }
  if (is_whole && !internal::MaySampleAll(machine)) {
    return Refuse("perf_event_paranoid is ", *machine.paranoid,
                  ", so only root may record the whole machine; name a command or a --pid, or run "
                  "'sudo sysctl kernel.perf_event_paranoid=0'");
  }
  Request request = recording.request;
  if (!internal::MaySampleKernel(machine) && !std::exchange(request.exclude_kernel, true)) {
    perf.notes.push_back(absl::StrCat("perf_event_paranoid is ", *machine.paranoid,
                                      ", so only user code is recorded"));
  }
  PMUKIT_ASSIGN_OR_RETURN(const std::string event, recording.software_clock
                                                       ? ClockEvent(request)
                                                       : IbsEvent(request, machine));
  std::vector<std::string>& words = perf.words;
  const auto add = [&](const auto&... more) { (words.push_back(absl::StrCat(more)), ...); };
  add("perf", "record", "-e", event, "-c", request.period, "--sample-cpu");
  if (!recording.software_clock) add("--raw-samples");
  if (!recording.software_clock && request.pmu == Pmu::kOp) add("-d");
  if (!recording.call_graph.empty()) add("--call-graph", recording.call_graph);
  if (is_whole) add("-a");
  if (!is_whole && !recording.pids.empty()) add("-p", absl::StrJoin(recording.pids, ","));
  add("-o", recording.output);
  if (!recording.command.empty()) add("--");
  words.insert(words.end(), recording.command.begin(), recording.command.end());
  return perf;
}

}  // namespace pmukit::ibs
