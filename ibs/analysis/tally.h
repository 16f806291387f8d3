#ifndef PMUKIT_IBS_ANALYSIS_TALLY_H_
#define PMUKIT_IBS_ANALYSIS_TALLY_H_

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/ibs/analysis/facts.h"
#include "pmukit/ibs/analysis/histogram.h"
#include "pmukit/ibs/analysis/measures.h"

namespace pmukit::ibs {

// Some samples of one view, added up. A weight is a sum of periods. Accessors need a flag or
// latency of that view.
class Tally {
 public:
  // Not API: an Analysis makes these.
  Tally(View view, Histogram::Precision precision)
      : shape_(internal::ShapeOf(view)),
        latencies_(shape_.latencies, Histogram(precision)),
        flags_(shape_.flags) {}

  uint64_t samples() const { return samples_; }
  double weight() const { return weight_; }

  uint64_t count(Flag flag) const { return Of(flag).count; }
  double weight(Flag flag) const { return Of(flag).weight; }
  // By weight, of the samples for which the flag is valid.
  std::optional<double> rate(Flag flag) const {
    const double valid = weight_ - Of(flag).invalid_weight;
    return Of(flag).invalid_count == samples_ || valid <= 0
               ? std::nullopt
               : std::optional(Of(flag).weight / valid);
  }
  // The view's main latency where the flag is true.
  std::optional<double> mean_latency(Flag flag) const {
    if (Of(flag).timed == 0) return std::nullopt;
    return static_cast<double>(Of(flag).latency) / static_cast<double>(Of(flag).timed);
  }

  const Histogram& histogram(Latency latency) const {
    return latencies_[static_cast<size_t>(latency) - static_cast<size_t>(shape_.first_latency)];
  }
  // The main latency of each sample, times its period.
  double weighted_latency() const { return weighted_latency_; }

  // Not API.
  template <View kView>
  void Add(const internal::Facts& facts, double weight) {
    static constexpr internal::ViewShape kShape = internal::ShapeOf(kView);
    constexpr auto kMain = static_cast<size_t>(kShape.first_latency);
    ++samples_;
    weight_ += weight;
    if constexpr (kShape.latencies == 0) return;
    weighted_latency_ += weight * facts.latencies[kMain];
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
      flag.weight += weight;
      flag.timed += facts.timed >> kMain & 1;
      flag.latency += facts.latencies[kMain];
    }
    for (uint32_t bits = own(~facts.known); bits != 0; bits &= bits - 1) {
      ++flags_[std::countr_zero(bits)].invalid_count;
      flags_[std::countr_zero(bits)].invalid_weight += weight;
    }
  }

 private:
  struct FlagTally {
    uint64_t count = 0;
    double weight = 0;
    uint64_t timed = 0;
    uint64_t latency = 0;
    uint64_t invalid_count = 0;
    double invalid_weight = 0;
  };

  const FlagTally& Of(Flag flag) const {
    return flags_[static_cast<size_t>(flag) - static_cast<size_t>(shape_.first_flag)];
  }

  internal::ViewShape shape_;
  uint64_t samples_ = 0;
  double weight_ = 0;
  double weighted_latency_ = 0;
  std::vector<Histogram> latencies_;
  std::vector<FlagTally> flags_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANALYSIS_TALLY_H_
