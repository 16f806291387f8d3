#include "pmukit/ibs/record/recording.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/record/machine.h"

namespace pmukit::ibs::internal {
namespace {

// In a virtual machine each tick of a clock takes some 16 microseconds from the program.
uint64_t UsualPeriod(const Recording& recording) {
  return recording.software_clock ? 1'000'000 : 250'000;
}

bool CountsOps(const Recording& recording, const Machine& machine) {
  if (recording.software_clock || recording.request.pmu != Pmu::kOp) return false;
  const auto options = machine.options.find(Pmu::kOp);
  return recording.request.cnt_ctl ||
         (!recording.count_cycles && options != machine.options.end() &&
          options->second.contains("cnt_ctl"));
}

// How much of what the period counts can pass in a second, on the fastest CPUs.
uint64_t MostInASecond(const Recording& recording, const Machine& machine) {
  constexpr uint64_t kNanoseconds = 1'000'000'000;
  constexpr uint64_t kCyclesOrFetches = 6'000'000'000;
  constexpr uint64_t kSustainedOps = 16'000'000'000;
  if (recording.software_clock) return kNanoseconds;
  return CountsOps(recording, machine) ? kSustainedOps : kCyclesOrFetches;
}

// The kernel throttles an event that exceeds perf_event_max_sample_rate: it stops until the next
// tick, and no sample counts as lost. perf heeds that limit only when it is given a frequency.
uint64_t PeriodAtLimit(const Recording& recording, const Machine& machine) {
  const int rate = machine.max_sample_rate.value_or(0);
  return rate > 0 ? MostInASecond(recording, machine) / rate : 0;
}

// The kernel counts for each tick, so the mean must stay well below the limit.
uint64_t SafePeriod(const Recording& recording, const Machine& machine) {
  constexpr uint64_t kRound = 10'000;
  return ((PeriodAtLimit(recording, machine) * 3 / 2) + kRound - 1) / kRound * kRound;
}

uint64_t PeriodOf(const Recording& recording, const Machine& machine) {
  return recording.period.value_or(
      std::max(UsualPeriod(recording), SafePeriod(recording, machine)));
}

absl::Status Refuse(const auto&... cause) {
  return absl::FailedPreconditionError(absl::StrCat(cause...));
}

absl::StatusOr<std::string> IbsEvent(Request& request, const Machine& machine) {
  const auto options = machine.options.find(request.pmu);
  if (options == machine.options.end())
    return Refuse("the kernel has no ", NameOf(request.pmu), " PMU");
  if (!machine.generation) return Refuse("the generation of this CPU is not known; --cpu names it");
  const auto packed = Pack(request, *machine.generation);
  if (!packed.ok()) return ToStatus(packed.refusal());
  Config config = *packed;
  request = config.request;
  std::vector<std::string> terms = PerfTerms(request);
  // swfilt does no harm beside Zen 6's own filter, and a kernel that ignores that filter needs it.
  if ((request.exclude_user || request.exclude_kernel) &&
      (options->second.contains("swfilt") || !CanExclude(machine, request.pmu))) {
    config = WithSoftwareFilter(config);
    terms.emplace_back("swfilt");
  }
  for (const std::string& term : terms) {
    const std::string name = term.substr(0, term.find('='));
    if (options->second.contains(name)) continue;
    return Refuse("the running kernel, ", machine.kernel, ", does not take ", name, " for ",
                  NameOf(request.pmu),
                  name == "swfilt" ? ", which --exclude needs; use a newer one, or filter "
                                     "afterwards with --user or --kernel"
                                   : "; use a newer one");
  }
  return PerfEventName(config);
}

std::string_view ModifierOf(const Request& request) {
  return request.exclude_kernel ? "u" : request.exclude_user ? "k" : "";
}

bool AsksForChains(const Recording& recording) {
  return !recording.call_graph.empty() ||
         std::ranges::any_of(recording.perf_options, [](std::string_view word) {
           return word == "-g" || word.starts_with("--call-graph");
         });
}

// The word on top of the stack tells who called a routine such as memcpy, and so what that waits
// for. perf has no other way to keep it, nor any beside a chain of frame pointers.
std::string ClockWith(std::vector<std::string> terms, const Recording& recording) {
  if (!AsksForChains(recording))
    terms.emplace_back("call-graph=dwarf,stack-size=8,max-stack=1,name=cpu-clock");
  const std::string_view modifier = ModifierOf(recording.request);
  if (terms.empty()) return absl::StrCat("cpu-clock", modifier.empty() ? "" : ":", modifier);
  return absl::StrCat("cpu-clock/", absl::StrJoin(terms, ","), "/", modifier);
}

absl::StatusOr<std::string> ClockEvent(const Request& request, const Recording& recording) {
  constexpr uint64_t kShortestPeriod = 10'000;  // The kernel's, in nanoseconds.
  if (request.period < kShortestPeriod)
    return Refuse("the period of a software clock must be at least 10000 nanoseconds");
  if (request.exclude_user && request.exclude_kernel)
    return Refuse("excluding both user and kernel code leaves nothing to sample");
  return ClockWith({}, recording);
}

}  // namespace

bool AsksForIbs(const Recording& recording) {
  return recording.request.pmu != Pmu::kOp || recording.count_cycles ||
         !PerfTerms(recording.request).empty();
}

std::optional<std::string> NoteOnPeriod(const Recording& recording, const Machine& machine) {
  const uint64_t safe = SafePeriod(recording, machine);
  const std::string limit =
      absl::StrCat("perf_event_max_sample_rate is ", machine.max_sample_rate.value_or(0), ", so ");
  if (!recording.period) {
    if (safe <= UsualPeriod(recording)) return std::nullopt;
    return absl::StrCat(limit, "the period is ", safe, " and not ", UsualPeriod(recording));
  }
  // What the hardware's filters drop raises no interrupt, so they go with short periods.
  const Request& request = recording.request;
  const bool filters = request.l3missonly || request.ldlat || request.fetchlat || request.strmst;
  if (filters || *recording.period > PeriodAtLimit(recording, machine)) return std::nullopt;
  return absl::StrCat(limit, "the kernel may throttle a period of ", *recording.period,
                      ", which biases the samples; give --period ", safe, ", or raise that limit");
}

absl::StatusOr<std::vector<std::string>> EventWords(const Recording& recording,
                                                    const Machine& machine) {
  if (recording.software_clock && AsksForIbs(recording))
    return Refuse("a software clock takes no option of IBS");
  if (recording.count_cycles && (recording.request.cnt_ctl || recording.request.pmu != Pmu::kOp))
    return Refuse("only the op PMU counts cycles, and not while it counts ops");
  const bool counts_ops = CountsOps(recording, machine);
  Request request = recording.request;
  request.period = PeriodOf(recording, machine);
  request.cnt_ctl |= counts_ops;
  PMUKIT_ASSIGN_OR_RETURN(const std::string event, recording.software_clock
                                                       ? ClockEvent(request, recording)
                                                       : IbsEvent(request, machine));
  std::vector<std::string> words = {"perf", "record", "-e", event};
  if (counts_ops) {
    // An event's own period prevails over -c.
    const uint64_t period = PeriodOf({.software_clock = true}, machine);
    words.insert(words.end(), {"-e", ClockWith({absl::StrCat("period=", period)}, recording)});
  }
  words.insert(words.end(), {"-c", absl::StrCat(request.period), "--sample-cpu"});
  if (!recording.software_clock) words.emplace_back("--raw-samples");
  // DWARF's call chains, even of one word, bring all the registers, and perf warns if it is asked
  // for them again.
  if ((recording.software_clock || counts_ops) && AsksForChains(recording) &&
      !recording.call_graph.starts_with("dwarf"))
    words.emplace_back("--user-regs");
  // Newer kernels refuse an ordinary user any chain that could have the kernel's frames.
  if (request.exclude_kernel &&
      (recording.software_clock || counts_ops || AsksForChains(recording)) &&
      machine.perf_version >= std::pair(5, 3))
    words.emplace_back("--user-callchains");
  if (request.pmu == Pmu::kOp) words.emplace_back("-d");
  return words;
}

}  // namespace pmukit::ibs::internal
