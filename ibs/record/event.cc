#include "pmukit/ibs/record/event.h"

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/record/period.h"
#include "pmukit/ibs/record/rules.h"

namespace pmukit::ibs::internal {
namespace {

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

absl::StatusOr<std::vector<std::string>> EventWords(const Recording& recording,
                                                    const Machine& machine) {
  Request request = recording.request;
  request.period = PeriodOf(recording, machine);
  PMUKIT_ASSIGN_OR_RETURN(const std::string event, recording.software_clock
                                                       ? ClockEvent(request)
                                                       : IbsEvent(request, machine));
  std::vector<std::string> words = {
      "perf", "record", "-e", event, "-c", absl::StrCat(request.period), "--sample-cpu"};
  if (!recording.software_clock) words.emplace_back("--raw-samples");
  if (!recording.software_clock && request.pmu == Pmu::kOp) words.emplace_back("-d");
  return words;
}

}  // namespace pmukit::ibs::internal
