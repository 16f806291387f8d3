#include "pmukit/ibs/race/race.h"

#include <cmath>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::ibs::internal {
namespace {

Lap LapOf(double before, double after) { return {{{before, before}, {after, after}}}; }

// Synthetic times, whose logarithms have this spread, on a machine that slows down meanwhile.
std::vector<Lap> Race(double gain, double spread, std::mt19937& random) {
  std::lognormal_distribution noise(0.0, spread);
  std::vector<Lap> laps;
  for (double drift = 1; !IsFirm(laps); drift *= 1.1) {
    laps.push_back(LapOf(drift * gain * noise(random), drift * noise(random)));
  }
  return laps;
}

TEST(RaceTest, TheIntervalIsStudentsOnTheLogarithms) {
  // The logarithms of the ratios have a variance of 0.02 / 3, and Student's 99% is 5.841.
  std::vector<Lap> laps;
  for (const double gain : {0.6, 0.7, 0.7, 0.8}) laps.push_back(LapOf(std::exp(gain), 1));
  const Speedup speedup = SpeedupOf(laps, &TimedRun::wall_seconds);
  EXPECT_NEAR(speedup.ratio, std::exp(0.7), 1e-9);
  EXPECT_NEAR(speedup.low.value_or(0), std::exp(0.7 - (5.841 * std::sqrt(0.02 / 3 / 4))), 1e-3);
  EXPECT_TRUE(SpeedupOf({laps.data(), 2}, &TimedRun::wall_seconds).is_significant());
  EXPECT_TRUE(speedup.is_significant());
  EXPECT_FALSE(SpeedupOf({laps.data(), 1}, &TimedRun::wall_seconds).is_significant());
}

TEST(RaceTest, StoppingEarlyKeepsFalseDifferencesUnderOneInTwenty) {
  std::mt19937 random(1);
  for (const double spread : {0.005, 0.03, 0.2}) {
    int differences = 0;
    for (int i = 0; i < 400; ++i) {
      differences +=
          SpeedupOf(Race(1, spread, random), &TimedRun::wall_seconds).is_significant() ? 1 : 0;
    }
    EXPECT_LE(differences, 20) << spread;
  }
}

TEST(RaceTest, AClearGainIsFirmSoon) {
  std::mt19937 random(1);
  const std::vector<Lap> laps = Race(2, 0.02, random);
  EXPECT_EQ(laps.size(), 4);
  EXPECT_TRUE(SpeedupOf(laps, &TimedRun::wall_seconds).is_significant());
}

TEST(RaceTest, OutputsAreComparedOnlyIfEachIsSteady) {
  std::vector<Lap> laps(2);
  EXPECT_EQ(OutputsOf(laps), Outputs::kNone);
  laps[0][1].output_hash = 1;
  EXPECT_EQ(OutputsOf(laps), Outputs::kUnsteady);
  laps[1][1].output_hash = 1;
  EXPECT_EQ(OutputsOf(laps), Outputs::kDifferent);
}

}  // namespace
}  // namespace pmukit::ibs::internal
