#include "pmukit/ibs/profile/histogram.h"

#include <algorithm>
#include <random>

#include "gtest/gtest.h"

namespace pmukit::ibs {
namespace {

TEST(HistogramTest, PercentilesAreNearestRankAndSurviveMerging) {
  std::mt19937 random(1);
  for (const size_t count : {1, 2, 7, 100, 5000}) {
    std::vector<uint32_t> values;
    Histogram exact(Histogram::Precision::kExact);
    Histogram halves[2];
    for (size_t i = 0; i < count; ++i) {
      values.push_back(random() >> (random() % 32));
      exact.Add(values.back());
      halves[i % 2].Add(values.back());
    }
    halves[0].Merge(halves[1]);
    std::ranges::sort(values);
    for (int percent = 1; percent <= 100; ++percent) {
      const double wanted = values[((percent * count) + 99) / 100 - 1];
      EXPECT_EQ(exact.Percentile(percent), wanted);
      EXPECT_NEAR(halves[0].Percentile(percent).value(), wanted, 0.02 * wanted);
    }
    EXPECT_EQ(halves[0].mean(), exact.mean());
  }
  EXPECT_EQ(Histogram().Percentile(50), std::nullopt);
}

TEST(HistogramTest, NoPercentileLiesBeyondTheValues) {
  for (uint32_t value = 60; value < 3000; ++value) {
    Histogram one;
    one.Add(value);
    Histogram merged;
    merged.Add(value - 1);
    merged.Merge(one);
    EXPECT_EQ(one.Percentile(99), value);
    EXPECT_LE(merged.Percentile(100), value);
    EXPECT_GE(merged.Percentile(1), value - 1);
  }
}

}  // namespace
}  // namespace pmukit::ibs
