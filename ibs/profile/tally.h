#ifndef PMUKIT_IBS_PROFILE_TALLY_H_
#define PMUKIT_IBS_PROFILE_TALLY_H_

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/profile/histogram.h"
#include "pmukit/ibs/profile/views.h"

namespace pmukit::ibs {
namespace internal {

// A sum of periods, or of periods times latencies. It is exact, so the order of adding is no
// matter.
using Weight = __uint128_t;

// There is none if the whole is 0.
std::optional<double> Share(auto part, auto whole) {
  if (whole <= 0) return std::nullopt;
  return static_cast<double>(part) / static_cast<double>(whole);
}

// The periods of a clock.
struct ClockTime {
  void operator+=(const ClockTime& other) {
    all += other.all;
    in_kernel += other.in_kernel;
    without_code += other.without_code;
    without_address += other.without_address;
  }

  Weight all = 0;
  // Of these parts, it cannot be told whether they waited for memory.
  Weight in_kernel = 0;
  Weight without_code = 0;     // In JIT code, or a binary that is missing.
  Weight without_address = 0;  // In slow loads of unoptimised code.
};

// One sample's share of what a view ranks by. A clock's is the time that it stands for.
inline Weight CostOf(View view, const Facts& facts, uint64_t period) {
  if (view == View::kSamples || facts.is_of_clock) return facts.IsIn(view) ? period : 0;
  if (RanksByFlag(view)) return facts.Is(ShapeOf(view).first_flag) ? period : 0;
  return Weight{period} * facts.Get(ShapeOf(view).first_latency).value_or(0);
}

}  // namespace internal

// Some samples of one view, added up. A weight is a sum of periods. Accessors need a flag or
// latency of that view.
class Tally {
 public:
  Tally(View view, Histogram::Precision precision)
      : first_flag_(internal::ShapeOf(view).first_flag),
        first_latency_(internal::ShapeOf(view).first_latency),
        latencies_(internal::ShapeOf(view).latencies, Histogram(precision)),
        flags_(internal::ShapeOf(view).flags) {}

  uint64_t samples() const { return samples_; }
  double weight() const { return static_cast<double>(weight_); }

  uint64_t count(Flag flag) const { return Of(flag).count; }
  double weight(Flag flag) const { return static_cast<double>(Of(flag).weight); }
  // By weight, of the samples for which the flag is valid.
  std::optional<double> rate(Flag flag) const {
    const internal::Weight valid = weight_ - Of(flag).invalid_weight;
    return valid == 0 ? std::nullopt : std::optional(weight(flag) / static_cast<double>(valid));
  }
  // The view's main latency where the flag is true.
  std::optional<double> mean_latency(Flag flag) const {
    if (Of(flag).timed == 0) return std::nullopt;
    return static_cast<double>(Of(flag).latency) / static_cast<double>(Of(flag).timed);
  }

  const Histogram& histogram(Latency latency) const {
    return latencies_[static_cast<size_t>(latency) - static_cast<size_t>(first_latency_)];
  }
  // The main latency of each sample, times its period.
  double weighted_latency() const { return static_cast<double>(weighted_latency_); }

  template <View kView>
  void Add(const internal::Facts& facts, uint64_t period) {
    static constexpr internal::ViewShape kShape = internal::ShapeOf(kView);
    constexpr auto kMain = static_cast<size_t>(kShape.first_latency);
    ++samples_;
    weight_ += period;
    if constexpr (kShape.latencies == 0) return;
    weighted_latency_ += internal::Weight{period} * facts.latencies[kMain];
    for (size_t i = 0; i < kShape.latencies; ++i) {
      if ((facts.timed >> (kMain + i) & 1) != 0) latencies_[i].Add(facts.latencies[kMain + i]);
    }
    // Most flags are valid and false, which takes no work.
    const auto own = [&](uint32_t bits) {
      return bits >> static_cast<int>(kShape.first_flag) & ((1U << kShape.flags) - 1);
    };
    for (uint32_t bits = own(facts.flags); bits != 0; bits &= bits - 1) {
      FlagTally& flag = flags_[std::countr_zero(bits)];
      ++flag.count;
      flag.weight += period;
      flag.timed += facts.timed >> kMain & 1;
      flag.latency += facts.latencies[kMain];
    }
    for (uint32_t bits = own(~facts.known); bits != 0; bits &= bits - 1) {
      flags_[std::countr_zero(bits)].invalid_weight += period;
    }
  }

  // For the samples view, which has no more than this.
  Tally(uint64_t samples, internal::Weight weight) : samples_(samples), weight_(weight) {}

  // `other` is of the same view and precision.
  void Merge(const Tally& other) {
    samples_ += other.samples_;
    weight_ += other.weight_;
    weighted_latency_ += other.weighted_latency_;
    for (size_t i = 0; i < latencies_.size(); ++i) latencies_[i].Merge(other.latencies_[i]);
    for (size_t i = 0; i < flags_.size(); ++i) {
      flags_[i].weight += other.flags_[i].weight;
      flags_[i].invalid_weight += other.flags_[i].invalid_weight;
      flags_[i].count += other.flags_[i].count;
      flags_[i].timed += other.flags_[i].timed;
      flags_[i].latency += other.flags_[i].latency;
    }
  }

 private:
  struct FlagTally {
    internal::Weight weight = 0;
    internal::Weight invalid_weight = 0;
    uint64_t count = 0;
    uint64_t timed = 0;
    uint64_t latency = 0;
  };

  const FlagTally& Of(Flag flag) const {
    return flags_[static_cast<size_t>(flag) - static_cast<size_t>(first_flag_)];
  }

  Flag first_flag_ = {};
  Latency first_latency_ = {};
  uint64_t samples_ = 0;
  internal::Weight weight_ = 0;
  internal::Weight weighted_latency_ = 0;
  std::vector<Histogram> latencies_;
  std::vector<FlagTally> flags_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_TALLY_H_
