#ifndef PMUKIT_IBS_DIFF_SIGNIFICANCE_H_
#define PMUKIT_IBS_DIFF_SIGNIFICANCE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace pmukit::ibs::internal {

// Whether two sampled figures differ by more than chance.

struct Estimate {
  std::optional<double> value;
  double variance = 0;
  uint64_t count = 0;  // Of the samples that had a say in it.
  size_t runs = 1;
  // Samples that are missing could raise or lower the value by so much, which may be infinite.
  double may_rise = 0;
  double may_fall = 0;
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

// The means of repeated runs, whose variances are those of the spread between the runs. That is
// never taken to be less than their sampling error, and a lone run takes the other side's.
Pairing PairingOfRuns(std::span<const Estimate> before, std::span<const Estimate> after,
                      bool is_ratio);

// For each pair, a distance in standard errors. If nothing has changed, there is at most one chance
// in twenty that any differs by more than its own. The first pair is the total of the others.
std::vector<double> ThresholdsFor(std::span<const Pairing> pairs);

// The distance in standard errors that Student's distribution exceeds with this chance.
double StudentThreshold(double chance, int freedom);

bool IsSignificant(const Pairing& pair, double threshold);

// The least that after - before can be. There is none if too few samples had a say.
std::optional<double> LeastDifference(const Pairing& pair, double threshold);

// The changes that the samples cannot rule out. It holds 0 unless the change is significant. There
// is none if too few samples came before.
std::optional<Interval> IntervalOf(const Pairing& pair, double threshold);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DIFF_SIGNIFICANCE_H_
