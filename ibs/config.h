#ifndef PMUKIT_IBS_CONFIG_H_
#define PMUKIT_IBS_CONFIG_H_

#include <algorithm>
#include <cstdint>
#include <optional>

#include "pmukit/common/base/packed.h"
#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs {

// What to sample. The options have the names of perf's event terms.
struct Request {
  Pmu pmu = Pmu::kOp;
  uint64_t period = 0;                    // In cycles, ops or fetches.
  bool cnt_ctl = false;                   // Op: count ops, not cycles.
  bool rand_en = false;                   // Fetch: jitter the period.
  bool l3missonly = false;                // Keep only samples that miss L3.
  bool strmst = false;                    // Op: keep only streaming stores.
  std::optional<uint64_t> ldlat = {};     // Op: keep only loads slower than this many cycles.
  std::optional<uint64_t> fetchlat = {};  // Fetch: keep only fetches at least this slow.
  bool exclude_user = false;
  bool exclude_kernel = false;

  friend constexpr bool operator==(const Request&, const Request&) = default;
};

// A request as one generation carries it out.
struct Config {
  Request request;  // With its period rounded down to a multiple of 16, as the kernel does.

  // The registers while sampling runs. A period beyond the counter takes several interrupts, and
  // then `max_count` is the counter's limit.
  uint64_t max_count = 0;
  uint64_t control = 0;                   // op_ctl or fetch_ctl.
  std::optional<uint64_t> control2 = {};  // op_ctl2 or fetch_ctl2, from Zen 6.

  // The words of perf_event_attr.
  uint64_t config = 0;
  uint64_t config1 = 0;
  uint64_t config2 = 0;
};

struct Refusal {
  enum class Rule : uint8_t {
    kPeriodTooShort,
    kPeriodTooLong,
    kOptionOfOtherPmu,
    kOptionTooNew,
    kLatencyOutOfRange,
    kEverythingExcluded,
  };
  enum class Option : uint8_t { kNone, kCntCtl, kRandEn, kL3MissOnly, kStrmSt, kLdLat, kFetchLat };

  Rule rule;
  Option option;
  Pmu pmu;
  Generation generation;
};

namespace internal {

inline constexpr uint64_t kPeriodStep = FetchCtl::kPlacement<"MaxCnt">.scale;
inline constexpr uint64_t kLongestPeriod = INT64_MAX;
inline constexpr uint64_t kLatencyStep = 128;

// Linux's limits, from 2025 on.
constexpr uint64_t ShortestPeriod(Pmu pmu) { return pmu == Pmu::kOp ? 144 : 16; }
constexpr uint64_t LongestLatency(Pmu pmu) { return pmu == Pmu::kOp ? 2048 : 1920; }

constexpr bool Supports(Caps caps, Refusal::Option option) {
  using enum Refusal::Option;
  return (option != kCntCtl || caps.Get<"OpCnt">()) &&
         (option != kL3MissOnly || caps.Get<"Zen4">()) &&
         (option != kLdLat || caps.Get<"OpLdLat">()) &&
         (option != kFetchLat || caps.Get<"FetchLat">()) &&
         (option != kStrmSt || caps.Get<"StrmStRmtSocket">());
}

constexpr std::optional<Refusal> Check(const Request& request, Generation generation) {
  using enum Refusal::Rule;
  using enum Refusal::Option;
  const auto refuse = [&](Refusal::Rule rule, Refusal::Option option = kNone) {
    return Refusal{rule, option, request.pmu, generation};
  };
  struct Use {
    Refusal::Option option;
    bool used;
    Pmu pmu;
    std::optional<uint64_t> latency = {};
  };
  const Use uses[] = {
      {kCntCtl, request.cnt_ctl, Pmu::kOp},
      {kRandEn, request.rand_en, Pmu::kFetch},
      {kL3MissOnly, request.l3missonly, request.pmu},
      {kStrmSt, request.strmst, Pmu::kOp},
      {kLdLat, request.ldlat.has_value(), Pmu::kOp, request.ldlat},
      {kFetchLat, request.fetchlat.has_value(), Pmu::kFetch, request.fetchlat},
  };
  for (const Use& use : uses) {
    if (!use.used) continue;
    if (use.pmu != request.pmu) return refuse(kOptionOfOtherPmu, use.option);
    if (!Supports(UsualCaps(generation), use.option)) return refuse(kOptionTooNew, use.option);
    if (use.latency && (*use.latency < kLatencyStep || *use.latency > LongestLatency(use.pmu))) {
      return refuse(kLatencyOutOfRange, use.option);
    }
  }
  if (request.period < ShortestPeriod(request.pmu)) return refuse(kPeriodTooShort);
  if (request.period > kLongestPeriod) return refuse(kPeriodTooLong);
  if (request.exclude_user && request.exclude_kernel) return refuse(kEverythingExcluded);
  return std::nullopt;
}

// Check has bounded each value, so every With below succeeds.
constexpr void PackOp(Config& out, Generation generation) {
  const Request& request = out.request;
  const Caps caps = UsualCaps(generation);
  out.max_count = std::min(request.period, caps.Get<"OpCntExt">()
                                               ? OpCtl::kPlacement<"MaxCnt", kZen>.max_value()
                                               : OpCtl::kPlacement<"MaxCnt", kFam10h>.max_value());
  OpCtl ctl =
      OpCtl().WithFlag<"CntCtl">(request.cnt_ctl).WithFlag<"L3MissOnly">(request.l3missonly);
  out.config = ctl.raw();
  out.config1 = OpConfig1()
                    .WithFlag<"strmst">(request.strmst)
                    .With<"ldlat">(request.ldlat.value_or(0))
                    ->raw();
  if (request.ldlat) {
    ctl = *ctl.WithFlag<"LdLatEn">(true).With<"LdLatThrsh">((*request.ldlat / kLatencyStep) - 1);
    // Zen 5 filters by latency only among L3 misses.
    if (generation == kZen5) ctl = ctl.WithFlag<"L3MissOnly">(true);
  }
  out.control = ctl.WithFlag<"En">(true).With<"MaxCnt", kZen>(out.max_count)->raw();
  if (!caps.Get<"Dis">()) return;
  out.control2 = OpCtl2()
                     .WithFlag<"ExclRip63Eq0">(request.exclude_user)
                     .WithFlag<"ExclRip63Eq1">(request.exclude_kernel)
                     .WithFlag<"StrmStFilter">(request.strmst)
                     .raw();
}

constexpr void PackFetch(Config& out, Generation generation) {
  const Request& request = out.request;
  const uint64_t latency = request.fetchlat.value_or(0);
  out.max_count = std::min(request.period, FetchCtl::kPlacement<"MaxCnt">.max_value());
  const FetchCtl ctl =
      FetchCtl().WithFlag<"RandEn">(request.rand_en).WithFlag<"L3MissOnly">(request.l3missonly);
  out.config = ctl.raw();
  out.config1 = FetchConfig1().With<"fetchlat">(latency)->raw();
  out.control = ctl.WithFlag<"En">(true).With<"MaxCnt">(out.max_count)->raw();
  if (!UsualCaps(generation).Get<"Dis">()) return;
  out.control2 = FetchCtl2()
                     .WithFlag<"ExclRip63Eq0">(request.exclude_user)
                     .WithFlag<"ExclRip63Eq1">(request.exclude_kernel)
                     .With<"FetchLatFilter">(latency - (latency % kLatencyStep))
                     ->raw();
}

}  // namespace internal

// Refuses what the CPU or the kernel would. perf_event.h words a refusal, and opens a Config.
constexpr Packed<Config, Refusal> Pack(const Request& request, Generation generation) {
  if (const std::optional<Refusal> refusal = internal::Check(request, generation)) return *refusal;
  Config config = {.request = request};
  config.request.period -= request.period % internal::kPeriodStep;
  if (request.pmu == Pmu::kOp) {
    internal::PackOp(config, generation);
  } else {
    internal::PackFetch(config, generation);
  }
  const bool excludes = request.exclude_user || request.exclude_kernel;
  config.config2 =
      Config2().WithFlag<"swfilt">(excludes && !UsualCaps(generation).Get<"Bit63Filter">()).raw();
  return config;
}

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_CONFIG_H_
