#ifndef PMUKIT_IBS_DIFF_SIGNIFICANCE_H_
#define PMUKIT_IBS_DIFF_SIGNIFICANCE_H_

#include <cstdint>
#include <optional>
#include <span>

// Whether two sampled figures differ by more than chance.
namespace pmukit::ibs::internal {

struct Estimate {
  std::optional<double> value;
  double variance = 0;
  uint64_t count = 0;  // Of the samples that had a say in it.
};

struct Pairing {
  Estimate before;
  Estimate after;
  bool is_ratio = false;  // A rate or a mean, and no sum.
};

// Of after / before - 1. Without `high`, it has no upper bound.
struct Interval {
  double low;
  std::optional<double> high;
};

// In standard errors. If nothing has changed, there is at most one chance in twenty that any of
// these pairs differs by more.
double ThresholdFor(std::span<const Pairing> pairs);

bool IsSignificant(const Pairing& pair, double threshold);

// The changes that the samples cannot rule out. It holds 0 unless the change is significant. There
// is none if too few samples came before.
std::optional<Interval> IntervalOf(const Pairing& pair, double threshold);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DIFF_SIGNIFICANCE_H_
