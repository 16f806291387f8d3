#include "pmukit/ibs/record/period.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kUsualPeriod = 250'000;

// How much of what the period counts can pass in a second, on the fastest CPUs.
uint64_t MostInASecond(const Recording& recording) {
  constexpr uint64_t kNanoseconds = 1'000'000'000;
  constexpr uint64_t kCyclesOrFetches = 6'000'000'000;
  constexpr uint64_t kSustainedOps = 16'000'000'000;
  if (recording.software_clock) return kNanoseconds;
  return recording.request.cnt_ctl ? kSustainedOps : kCyclesOrFetches;
}

uint64_t PeriodAtLimit(const Recording& recording, const Machine& machine) {
  const int rate = machine.max_sample_rate.value_or(0);
  return rate > 0 ? MostInASecond(recording) / rate : 0;
}

// The kernel counts for each tick, so the mean must stay well below the limit.
uint64_t SafePeriod(const Recording& recording, const Machine& machine) {
  constexpr uint64_t kRound = 10'000;
  return ((PeriodAtLimit(recording, machine) * 3 / 2) + kRound - 1) / kRound * kRound;
}

}  // namespace

uint64_t PeriodOf(const Recording& recording, const Machine& machine) {
  return recording.period.value_or(std::max(kUsualPeriod, SafePeriod(recording, machine)));
}

std::optional<std::string> NoteOnPeriod(const Recording& recording, const Machine& machine) {
  const uint64_t safe = SafePeriod(recording, machine);
  const std::string limit =
      absl::StrCat("perf_event_max_sample_rate is ", machine.max_sample_rate.value_or(0), ", so ");
  if (!recording.period) {
    if (safe <= kUsualPeriod) return std::nullopt;
    return absl::StrCat(limit, "the period is ", safe, " and not ", kUsualPeriod);
  }
  // What the hardware's filters drop raises no interrupt, so they go with short periods.
  const Request& request = recording.request;
  const bool filters = request.l3missonly || request.ldlat || request.fetchlat || request.strmst;
  if (filters || *recording.period > PeriodAtLimit(recording, machine)) return std::nullopt;
  return absl::StrCat(limit, "the kernel may throttle a period of ", *recording.period,
                      ", which biases the samples; give --period ", safe, ", or raise that limit");
}

}  // namespace pmukit::ibs::internal
