#include "pmukit/ibs/race/race.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "pmukit/ibs/diff/significance.h"

namespace pmukit::ibs::internal {
namespace {

// The answer is looked at only after so many laps, each time with a fifth of the usual risk.
constexpr size_t kLooks[] = {4, 6, 9, 14, 20};
constexpr double kRiskOfLook = 0.05 / std::size(kLooks);
// Going first or second, or the length of a command's name, can make as much.
constexpr double kLeastDifference = 1.01;
// An interval is narrow if its ends are within this ratio, or within so much of the gain.
constexpr double kNarrow = 1.06;
constexpr double kNarrowBesideGain = 0.6;
// From two or three laps, Student's interval allows for far more noise than clocks have. It is held
// to their own spread, and this much beside.
constexpr double kMostNoise = 1.3;
constexpr double kMostSecondsOfNoise = 0.01;
constexpr double kShortestSeconds = 1e-6;

}  // namespace

bool Speedup::is_significant() const {
  return low.value_or(0) > kLeastDifference || high.value_or(1) < 1 / kLeastDifference;
}

Speedup SpeedupOf(std::span<const Lap> laps, double TimedRun::* seconds) {
  const auto log_of = [&](const TimedRun& run) {
    return std::log(std::max(run.*seconds, kShortestSeconds));
  };
  const auto count = static_cast<double>(laps.size());
  std::array<double, 2> means = {};
  for (const Lap& lap : laps) {
    for (const size_t side : {0, 1}) means[side] += log_of(lap[side]) / count;
  }
  const double mean = means[0] - means[1];
  Speedup speedup = {.ratio = std::exp(mean), .seconds = {std::exp(means[0]), std::exp(means[1])}};
  if (laps.size() < 2) return speedup;
  double squares = 0;
  for (const Lap& lap : laps) squares += std::pow(log_of(lap[0]) - log_of(lap[1]) - mean, 2);
  double margin = StudentThreshold(kRiskOfLook, static_cast<int>(laps.size()) - 1) *
                  std::sqrt(squares / (count - 1) / count);
  if (laps.size() < kLooks[0]) {
    const double shorter = std::ranges::min(speedup.seconds);
    margin = std::min(
        margin, (2 * std::sqrt(squares)) + std::log(kMostNoise + (kMostSecondsOfNoise / shorter)));
  }
  speedup.low = std::exp(mean - margin);
  speedup.high = std::exp(mean + margin);
  return speedup;
}

bool IsFirm(std::span<const Lap> laps) {
  if (laps.size() >= std::ranges::max(kLooks)) return true;
  if (std::ranges::count(kLooks, laps.size()) == 0) return false;
  const Speedup wall = SpeedupOf(laps, &TimedRun::wall_seconds);
  const double width = std::log(wall.high.value_or(1) / wall.low.value_or(1));
  return width <= std::max(std::log(kNarrow), kNarrowBesideGain * std::abs(std::log(wall.ratio)));
}

Outputs OutputsOf(std::span<const Lap> laps) {
  const auto hashes = [](const Lap& lap) {
    return std::pair(lap[0].output_hash, lap[1].output_hash);
  };
  if (std::ranges::any_of(laps,
                          [&](const Lap& lap) { return hashes(lap) != hashes(laps.front()); })) {
    return Outputs::kUnsteady;
  }
  if (hashes(laps.front()) == std::pair<uint64_t, uint64_t>()) return Outputs::kNone;
  return laps.front()[0].output_hash == laps.front()[1].output_hash ? Outputs::kSame
                                                                    : Outputs::kDifferent;
}

}  // namespace pmukit::ibs::internal
