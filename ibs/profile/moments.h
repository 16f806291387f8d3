#ifndef PMUKIT_IBS_PROFILE_MOMENTS_H_
#define PMUKIT_IBS_PROFILE_MOMENTS_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/profile/measure.h"
#include "pmukit/ibs/profile/tally.h"

namespace pmukit::ibs::internal {

// One measure of some samples, with what tells its sampling error. Each sample adds a part `y`, and
// for a ratio a part `d` of the denominator. The sums are exact, so the order of adding is no
// matter.
class Moments {
 public:
  void Add(Measure measure, const Facts& facts, uint64_t period) {
    const auto [y, d] = PartsOf(measure, facts, period);
    Merge({(measure.is_ratio() ? d : y) != 0 ? 1U : 0U, y, d, y * y, d * d, y * d});
  }

  void Merge(const Moments& other) {
    count_ += other.count_;
    y_ += other.y_;
    d_ += other.d_;
    yy_ += other.yy_;
    dd_ += other.dd_;
    yd_ += other.yd_;
  }

  // The samples that had a say in the value.
  uint64_t count() const { return count_; }

  // A ratio of nothing has none.
  std::optional<double> Value(Measure measure) const {
    if (!measure.is_ratio()) return static_cast<double>(y_);
    return d_ != 0 ? std::optional(static_cast<double>(y_) / static_cast<double>(d_))
                   : std::nullopt;
  }

  // Of the value, if samples come independently of each other.
  double Variance(Measure measure) const {
    const auto real = [](Weight sum) { return static_cast<double>(sum); };
    if (!measure.is_ratio() || d_ == 0) return real(yy_);
    const double ratio = real(y_) / real(d_);
    return std::max(0.0, real(yy_) - (2 * ratio * real(yd_)) + (ratio * ratio * real(dd_))) /
           (real(d_) * real(d_));
  }

  Moments() = default;

 private:
  Moments(uint64_t count, Weight y, Weight d, Weight yy, Weight dd, Weight yd)
      : y_(y), d_(d), yy_(yy), dd_(dd), yd_(yd), count_(count) {}

  static std::pair<Weight, Weight> PartsOf(Measure measure, const Facts& facts, uint64_t period) {
    const auto weight_if = [&](bool counts) { return counts ? period : 0; };
    const auto flag = static_cast<Flag>(measure.index);
    switch (measure.kind) {
      case Measure::Kind::kSamples:
        return {1, 0};
      case Measure::Kind::kPeriod:
        return {period, 0};
      case Measure::Kind::kFlag:
        return {weight_if(facts.Is(flag)), 0};
      case Measure::Kind::kStoreMiss:
        return {weight_if(facts.IsStoreMiss()), 0};
      case Measure::Kind::kLoadMiss:
        return {weight_if(facts.Get(Latency::kDcMiss).has_value()), 0};
      case Measure::Kind::kLevel:
        return {weight_if(facts.level == static_cast<Level>(measure.index)), 0};
      case Measure::Kind::kLatency:
        return {Weight{period} * facts.latencies[measure.index], 0};
      case Measure::Kind::kRate:
        return {weight_if(facts.Is(flag)), weight_if(facts.Get(flag).has_value())};
      case Measure::Kind::kMeanLatency:
        break;
    }
    return {facts.latencies[measure.index], facts.timed >> measure.index & 1};
  }

  Weight y_ = 0;
  Weight d_ = 0;
  Weight yy_ = 0;
  Weight dd_ = 0;
  Weight yd_ = 0;
  uint64_t count_ = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_MOMENTS_H_
