#include "pmukit/ibs/diff/significance.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <ranges>
#include <vector>

namespace pmukit::ibs::internal {
namespace {

constexpr double kRisk = 0.05;
// With fewer, the spread of a rate or a mean is itself too uncertain.
constexpr uint64_t kFewestForRatio = 30;

bool CanBeTested(const Pairing& pair) {
  return !pair.is_ratio || std::min(pair.before.count, pair.after.count) >= kFewestForRatio;
}

// The most standard errors by which so few samples could differ.
double FarthestOf(const Pairing& pair) {
  if (pair.is_ratio) return CanBeTested(pair) ? std::numeric_limits<double>::infinity() : 0;
  return std::sqrt(static_cast<double>(pair.before.count + pair.after.count));
}

// A normal variable is further than this from its mean with that chance.
double DistanceWith(double chance) {
  double low = 0;
  double high = 40;
  for (int i = 0; i < 60; ++i) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) > chance ? low : high) = middle;
  }
  return high;
}

}  // namespace

// Bonferroni's bound, but as Tarone has it: a pair that could never pass takes none of the risk.
double ThresholdFor(std::span<const Pairing> pairs) {
  std::vector<double> farthest(pairs.size());
  std::ranges::transform(pairs, farthest.begin(), FarthestOf);
  std::ranges::sort(farthest, std::greater());
  const auto threshold = [](size_t tests) {
    return DistanceWith(kRisk / static_cast<double>(tests));
  };
  const auto is_too_few = [&](size_t tests) { return farthest[tests] > threshold(tests); };
  const auto counts = std::views::iota(size_t{1}, std::max<size_t>(farthest.size(), 1));
  return threshold(1 + (std::ranges::partition_point(counts, is_too_few) - counts.begin()));
}

bool IsSignificant(const Pairing& pair, double threshold) {
  return CanBeTested(pair) && std::abs(*pair.after.value - *pair.before.value) >
                                  threshold * std::sqrt(pair.before.variance + pair.after.variance);
}

// Fieller's: the ratios r for which after - r * before is not significant.
std::optional<Interval> IntervalOf(const Pairing& pair, double threshold) {
  if (!CanBeTested(pair) || *pair.before.value == 0) return std::nullopt;
  const double ratio = *pair.after.value / *pair.before.value;
  const double scale = std::pow(threshold / *pair.before.value, 2);
  const double square = 1 - (scale * pair.before.variance);
  const double constant = (ratio * ratio) - (scale * pair.after.variance);
  const double sum = ratio + std::sqrt(std::max(0.0, (ratio * ratio) - (square * constant)));
  return Interval{constant > 0 ? (constant / sum) - 1 : -1,
                  square > 0 ? std::optional((sum / square) - 1) : std::nullopt};
}

}  // namespace pmukit::ibs::internal
