#include "pmukit/ibs/perf_event.h"

#include <optional>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs {
namespace {

using Option = Refusal::Option;

std::string_view TermOf(Option option) {
  constexpr std::string_view kTerms[] = {"",       "cnt_ctl", "rand_en", "l3missonly",
                                         "strmst", "ldlat",   "fetchlat"};
  return kTerms[static_cast<size_t>(option)];
}

Generation FirstToSupport(Option option) {
  Generation generation = Generation::kFam10h;
  while (!internal::Supports(UsualCaps(generation), option)) {
    generation = static_cast<Generation>(static_cast<int>(generation) + 1);
  }
  return generation;
}

std::optional<uint64_t> UnlessZero(uint64_t value) {
  return value == 0 ? std::nullopt : std::optional(value);
}

std::string Reason(const Refusal& refusal) {
  const std::string_view term = TermOf(refusal.option);
  const bool op = refusal.pmu == Pmu::kOp;
  switch (refusal.rule) {
    case Refusal::Rule::kPeriodTooShort:
      return absl::StrCat("the period of ", NameOf(refusal.pmu), " must be at least ",
                          internal::ShortestPeriod(refusal.pmu), ": ",
                          op ? "the counter starts at a random value of up to 127, and kernels "
                               "from 2025 on refuse less"
                             : "the counter counts in steps of 16");
    case Refusal::Rule::kPeriodTooLong:
      return "the period must be below 2^63, or the kernel refuses it";
    case Refusal::Rule::kOptionOfOtherPmu:
      return absl::StrCat(term, " is an option of ", NameOf(op ? Pmu::kFetch : Pmu::kOp),
                          ", not of ", NameOf(refusal.pmu));
    case Refusal::Rule::kOptionTooNew:
      return absl::StrCat(NameOf(refusal.generation), " has no ", term, "; it needs ",
                          NameOf(FirstToSupport(refusal.option)), " or later");
    case Refusal::Rule::kLatencyOutOfRange:
      return absl::StrCat(term, " must be from ", internal::kLatencyStep, " to ",
                          internal::LongestLatency(refusal.pmu), " cycles");
    case Refusal::Rule::kEverythingExcluded:
      break;
  }
  return "excluding both user and kernel code leaves nothing to sample";
}

}  // namespace

perf_event_attr ToAttr(const Config& config, uint32_t pmu_type) {
  perf_event_attr attr = {};
  attr.type = pmu_type;
  attr.size = sizeof attr;
  attr.config = config.config;
  attr.config1 = config.config1;
  attr.config2 = config.config2;
  attr.sample_period = config.request.period;
  attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                     PERF_SAMPLE_PERIOD | PERF_SAMPLE_RAW;
  attr.disabled = 1;
  attr.exclude_user = config.request.exclude_user ? 1 : 0;
  attr.exclude_kernel = config.request.exclude_kernel ? 1 : 0;
  return attr;
}

Request ExplainAttr(const perf_event_attr& attr, Pmu pmu) {
  Request request = {.pmu = pmu,
                     .exclude_user = attr.exclude_user != 0,
                     .exclude_kernel = attr.exclude_kernel != 0};
  uint64_t period_in_config = 0;
  if (attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_RAW) {
    // A precise core event that the kernel hands to ibs_op.
    constexpr uint64_t kRetiredOps = 0xc1;
    request.cnt_ctl = attr.type == PERF_TYPE_RAW && attr.config == kRetiredOps;
  } else if (pmu == Pmu::kOp) {
    const OpCtl ctl(attr.config);
    period_in_config = ctl.Get<"MaxCnt", Generation::kZen>();
    request.cnt_ctl = ctl.Get<"CntCtl">();
    request.l3missonly = ctl.Get<"L3MissOnly">();
    request.strmst = OpConfig1(attr.config1).Get<"strmst">();
    request.ldlat = UnlessZero(OpConfig1(attr.config1).Get<"ldlat">());
  } else {
    const FetchCtl ctl(attr.config);
    period_in_config = ctl.Get<"MaxCnt">();
    request.rand_en = ctl.Get<"RandEn">();
    request.l3missonly = ctl.Get<"L3MissOnly">();
    request.fetchlat = UnlessZero(FetchConfig1(attr.config1).Get<"fetchlat">());
  }
  if (attr.freq == 0) request.period = UnlessZero(attr.sample_period).value_or(period_in_config);
  return request;
}

Config WithSoftwareFilter(Config config) {
  config.config2 = Config2(config.config2).WithFlag<"swfilt">(true).raw();
  return config;
}

std::vector<std::string> PerfTerms(const Request& request) {
  std::vector<std::string> terms;
  const auto add = [&](Option option, uint64_t value) {
    if (value != 0) terms.push_back(absl::StrCat(TermOf(option), "=", value));
  };
  add(Option::kCntCtl, request.cnt_ctl ? 1 : 0);
  add(Option::kRandEn, request.rand_en ? 1 : 0);
  add(Option::kL3MissOnly, request.l3missonly ? 1 : 0);
  add(Option::kLdLat, request.ldlat.value_or(0));
  add(Option::kFetchLat, request.fetchlat.value_or(0));
  add(Option::kStrmSt, request.strmst ? 1 : 0);
  return terms;
}

std::string PerfEventName(const Config& config) {
  const Request& request = config.request;
  std::vector<std::string> terms = PerfTerms(request);
  if (Config2(config.config2).Get<"swfilt">()) terms.emplace_back("swfilt=1");
  return absl::StrCat(NameOf(request.pmu), "/", absl::StrJoin(terms, ","), "/",
                      request.exclude_kernel ? "u" : "", request.exclude_user ? "k" : "");
}

std::string PerfRecordCommand(const Config& config) {
  return absl::StrCat("perf record -a -e ", PerfEventName(config), " -c ", config.request.period,
                      " --raw-samples -- sleep 10");
}

absl::Status ToStatus(const Refusal& refusal) {
  return absl::InvalidArgumentError(Reason(refusal));
}

}  // namespace pmukit::ibs
