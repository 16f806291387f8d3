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

double NormalTails(double distance) { return std::erfc(distance / std::numbers::sqrt2); }

// Of Student's distribution, by its finite series in the cosine.
double StudentTails(double distance, int freedom) {
  const double angle = std::atan(distance / std::sqrt(freedom));
  const double cosine = std::cos(angle);
  const bool is_odd = freedom % 2 != 0;
  double sum = 0;
  double term = is_odd ? cosine : 1;
  for (int power = is_odd ? 1 : 0; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * (power + 1) / (power + 2);
  }
  sum *= std::sin(angle);
  return 1 - (is_odd ? (angle + sum) * 2 / std::numbers::pi : sum);
}

// A variable with these tails is further than this from its mean with that chance.
double DistanceWith(double chance, auto tails) {
  double low = 0;
  double high = 1e12;
  while (high - low > 1e-7 * high) {
    const double middle = std::min((low + high) / 2, (2 * low) + 4);
    (tails(middle) > chance ? low : high) = middle;
  }
  return high;
}

// Bonferroni's bound, but as Tarone has it: a pair that could never pass takes none of the risk.
double ThresholdOfSampling(std::span<const Pairing> pairs) {
  std::vector<double> farthest(pairs.size());
  std::ranges::transform(pairs, farthest.begin(), FarthestOf);
  std::ranges::sort(farthest, std::greater());
  const auto threshold = [](size_t tests) {
    return DistanceWith(kRisk / static_cast<double>(tests), NormalTails);
  };
  const auto is_too_few = [&](size_t tests) { return farthest[tests] > threshold(tests); };
  const auto counts = std::views::iota(size_t{1}, std::max<size_t>(farthest.size(), 1));
  return threshold(1 + (std::ranges::partition_point(counts, is_too_few) - counts.begin()));
}

// Welch's degrees of freedom, rounded down.
int FreedomOf(const Pairing& pair) {
  const auto freedom = [](const Estimate& one) { return static_cast<double>(one.runs) - 1; };
  const double most = freedom(pair.before) + freedom(pair.after);
  const double sum = pair.before.variance + pair.after.variance;
  if (sum == 0 || std::min(pair.before.runs, pair.after.runs) == 1) return static_cast<int>(most);
  return static_cast<int>(1e-9 +
                          (1 / ((std::pow(pair.before.variance / sum, 2) / freedom(pair.before)) +
                                (std::pow(pair.after.variance / sum, 2) / freedom(pair.after)))));
}

// Its variance is that of one run. A run that has no ratio has no say.
Estimate MeanOf(std::span<const Estimate> runs) {
  const auto count =
      std::ranges::count_if(runs, [](const Estimate& one) { return one.value.has_value(); });
  if (count == 0) return {};
  const double share = 1 / static_cast<double>(count);
  Estimate mean = {.value = 0, .runs = static_cast<size_t>(count)};
  double sum = 0;
  for (const Estimate& run : runs) {
    if (!run.value) continue;
    sum += *run.value;
    mean.variance += share * run.variance;
    mean.count += run.count;
    mean.may_rise += share * run.may_rise;
    mean.may_fall += share * run.may_fall;
  }
  mean.value = sum / static_cast<double>(count);
  double squares = 0;
  for (const Estimate& run : runs) squares += run.value ? std::pow(*run.value - *mean.value, 2) : 0;
  if (count > 1) mean.variance = std::max(mean.variance, squares / static_cast<double>(count - 1));
  return mean;
}

// Fieller's: the ratios r for which after - r * before is not significant.
Interval RatiosOf(const Pairing& pair, double before, double after, double threshold) {
  if (before <= 0 || !std::isfinite(before) || !std::isfinite(after)) return {-1, std::nullopt};
  const double ratio = std::max(after, 0.0) / before;
  const double scale = std::pow(threshold / before, 2);
  const double square = 1 - (scale * pair.before.variance);
  const double constant = (ratio * ratio) - (scale * pair.after.variance);
  const double sum = ratio + std::sqrt(std::max(0.0, (ratio * ratio) - (square * constant)));
  return {constant > 0 ? (constant / sum) - 1 : -1,
          square > 0 ? std::optional((sum / square) - 1) : std::nullopt};
}

}  // namespace

Pairing PairingOfRuns(std::span<const Estimate> before, std::span<const Estimate> after,
                      bool is_ratio) {
  Pairing pair = {MeanOf(before), MeanOf(after), is_ratio};
  const double larger = std::max(pair.before.variance, pair.after.variance);
  const bool is_repeated = pair.before.runs + pair.after.runs > 2;
  for (Estimate* const side : {&pair.before, &pair.after}) {
    if (is_repeated && side->runs == 1) side->variance = larger;
    side->variance /= static_cast<double>(side->runs);
  }
  return pair;
}

double StudentThreshold(double chance, int freedom) {
  return DistanceWith(chance,
                      [freedom](double distance) { return StudentTails(distance, freedom); });
}

// A few runs leave wide tails, so the risk is spent where a change matters: half on the total, and
// half on the groups by their shares of the samples.
std::vector<double> ThresholdsFor(std::span<const Pairing> pairs) {
  if (FreedomOf(pairs.front()) == 0) return std::vector(pairs.size(), ThresholdOfSampling(pairs));
  const auto size = [](const Pairing& one) {
    return static_cast<double>(one.before.count + one.after.count);
  };
  double whole = 1;
  for (const Pairing& pair : pairs.subspan(1)) whole += size(pair);
  std::vector<double> thresholds;
  for (const Pairing& pair : pairs) {
    const double risk = kRisk / 2 * (thresholds.empty() ? 1 : size(pair) / whole);
    thresholds.push_back(StudentThreshold(risk, std::max(FreedomOf(pair), 1)));
  }
  return thresholds;
}

std::optional<double> LeastDifference(const Pairing& pair, double threshold) {
  if (!CanBeTested(pair)) return std::nullopt;
  return *pair.after.value - pair.after.may_fall - *pair.before.value - pair.before.may_rise -
         (threshold * std::sqrt(pair.before.variance + pair.after.variance));
}

bool IsSignificant(const Pairing& pair, double threshold) {
  return LeastDifference(pair, threshold) > 0 ||
         LeastDifference({pair.after, pair.before, pair.is_ratio}, threshold) > 0;
}

std::optional<Interval> IntervalOf(const Pairing& pair, double threshold) {
  if (!CanBeTested(pair) || *pair.before.value == 0) return std::nullopt;
  const auto& [before, after, is_ratio] = pair;
  return Interval{
      RatiosOf(pair, *before.value + before.may_rise, *after.value - after.may_fall, threshold).low,
      RatiosOf(pair, *before.value - before.may_fall, *after.value + after.may_rise, threshold)
          .high};
}

}  // namespace pmukit::ibs::internal
