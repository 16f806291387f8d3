#include "pmukit/ibs/diff/diff.h"

#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/diff/significance.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs {
namespace {

using internal::Pairing;

TEST(SignificanceTest, TheThresholdAllowsOnlyForPairsThatCouldPass) {
  const Pairing large = {{1000, 1000, 1000}, {1000, 1000, 1000}};
  std::vector<Pairing> pairs = {large};
  EXPECT_NEAR(internal::ThresholdFor(pairs), 1.95996, 1e-4);  // The normal quantiles of 0.025
  pairs.resize(50, large);
  EXPECT_NEAR(internal::ThresholdFor(pairs), 3.29053, 1e-4);  // and 0.0005.
  pairs.resize(5000, {{1, 1, 1}, {2, 2, 2}});
  EXPECT_NEAR(internal::ThresholdFor(pairs), 3.29053, 1e-4);
}

TEST(SignificanceTest, AnIntervalHoldsZeroUnlessTheChangeIsSignificant) {
  for (double before = 1; before < 60; ++before) {
    for (double after = 0; after < 60; ++after) {
      const Pairing pair = {{before, before, 1}, {after, after, 1}};
      const internal::Interval interval = *IntervalOf(pair, 2.01);
      EXPECT_EQ(interval.low > 0 || interval.high.value_or(1) < 0, IsSignificant(pair, 2.01))
          << before << " " << after;
    }
  }
}

// Loads in 100 functions, of which each has 4% fewer than the last. Half miss, and their latencies
// have a long tail. The first function has about 4,000 samples, and `growth` times their latency.
Analysis Draw(uint64_t seed, const DiffOptions& options, double growth = 1,
              bool varies_period = false, double samples = 4000) {
  test::CaptureWriter writer(test::kZen4Machine);
  std::mt19937_64 random(seed);
  uint64_t time = 1000;
  for (uint64_t function = 0; function < 100; ++function, samples *= function < 4 ? 0.4 : 0.96) {
    for (int left = std::poisson_distribution(samples)(random); left > 0; --left) {
      const double latency = random() % 2 == 0 ? 0
                                               : std::lognormal_distribution(4.5, 0.5)(random) *
                                                     (function == 0 ? growth : 1);
      const OpData3 data3 = *OpData3()
                                 .WithFlag<"LdOp">(true)
                                 .WithFlag<"DcMiss">(latency > 0)
                                 .With<"DcMissLat">(static_cast<uint64_t>(latency));
      writer.AddSample(
          Pmu::kOp, {0x60000, 0x1000 + function, 0, 0, data3.raw(), 0, 0, 0},
          {.time = ++time, .period = varies_period ? uint64_t{1000} << (random() % 10) : 100000});
    }
  }
  Capture capture(Must(perfdata::Reader::Open(Input::FromBytes("drawn", writer.Bytes()))));
  Analysis analysis(DiffQueries(options), {});
  Must(analysis.Add(capture));
  return analysis;
}

int FalseAlarms(const DiffOptions& options, bool varies_period, double samples) {
  int alarms = 0;
  for (uint64_t seed = 0; seed < 400; seed += 2) {
    const Diff diff = Must(Compare(Draw(seed, options, 1, varies_period, samples),
                                   Draw(seed + 1, options, 1, varies_period, samples), options));
    alarms += diff.total.significant || std::ranges::any_of(diff.groups, &Change::significant);
  }
  return alarms;
}

TEST(DiffTest, AtMost16Of200PairsFromOneDistributionDifferSignificantly) {
  EXPECT_LE(FalseAlarms({.by = Key::kAddress}, false, 500), 16);
  EXPECT_LE(FalseAlarms({.by = Key::kAddress}, true, 200), 16);
  EXPECT_LE(FalseAlarms({.by = Key::kAddress, .measure = Must(ParseMeasure(View::kMemory, "mean"))},
                        false, 200),
            16);
}

TEST(DiffTest, ANewGroupIsARegressionUnlessOneAsLargeIsGone) {
  Diff diff = {View::kSamples, {}};
  diff.groups = {{.before = 0, .after = 900, .samples_after = 900, .significant = true}};
  EXPECT_NE(diff.RegressionAbove(0.05), nullptr);
  diff.groups.push_back({.before = 880, .after = 0, .samples_before = 880, .significant = true});
  EXPECT_EQ(diff.RegressionAbove(0.05), nullptr);
}

TEST(DiffTest, APlantedChangeOfAFifthIsFound) {
  const DiffOptions options = {.by = Key::kAddress};
  for (uint64_t seed = 0; seed < 10; seed += 2) {
    const Diff diff = Must(Compare(Draw(seed, options), Draw(seed + 1, options, 1.2), options));
    const Change& first = diff.groups.front();
    EXPECT_EQ(first.key.front().second, "0x1000");
    EXPECT_TRUE(first.significant);
    EXPECT_LT(first.low, 0.2);
    EXPECT_GT(first.high, 0.2);
    EXPECT_EQ(diff.RegressionAbove(0.05), &first);
    EXPECT_EQ(diff.RegressionAbove(0.5), nullptr);
  }
}

}  // namespace
}  // namespace pmukit::ibs
