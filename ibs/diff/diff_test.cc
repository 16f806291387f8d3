#include "pmukit/ibs/diff/diff.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/diff/significance.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/symbols/symbol_source.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs {
namespace {

using internal::Pairing;
using testing::UnorderedElementsAre;

TEST(SignificanceTest, TheThresholdAllowsOnlyForPairsThatCouldPass) {
  const Pairing large = {{1000, 1000, 1000}, {1000, 1000, 1000}};
  std::vector<Pairing> pairs = {large};
  EXPECT_NEAR(internal::ThresholdsFor(pairs)[0], 1.95996, 1e-4);  // The normal quantiles of 0.025
  pairs.resize(50, large);
  EXPECT_NEAR(internal::ThresholdsFor(pairs)[0], 3.29053, 1e-4);  // and 0.0005.
  pairs.resize(5000, {{1, 1, 1}, {2, 2, 2}});
  EXPECT_NEAR(internal::ThresholdsFor(pairs)[0], 3.29053, 1e-4);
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
  writer.CountOps();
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

TEST(DiffTest, AGroupFailsTheGateByItsShareOfTheTotalWhateverElseIsGone) {
  Diff diff = {.view = View::kSamples, .measure = {}, .total = {.before = 10'000}};
  diff.groups = {{.before = 900, .after = 0, .least_growth = -1000},
                 {.before = 0, .after = 900, .least_growth = 800}};
  EXPECT_EQ(diff.RegressionAbove(0.05), &diff.groups[1]);
  EXPECT_EQ(diff.RegressionAbove(0.1), nullptr);
}

TEST(SignificanceTest, RepeatedRunsHaveStudentsThresholds) {
  // The total's risk is 0.025, and these are the tables' quantiles of 0.0125.
  for (const auto& [runs, quantile] : {std::pair(2, 6.2053), {3, 3.4954}, {5, 2.7515}}) {
    const std::vector<internal::Estimate> side(runs, {1000, 1000, 1000});
    const Pairing pair = PairingOfRuns(side, side, false);
    EXPECT_NEAR(internal::ThresholdsFor({&pair, 1})[0], quantile, 1e-3);
  }
  const std::vector<internal::Estimate> four(4, {1000, 1000, 1000});
  const Pairing lone = PairingOfRuns(four, {four.data(), 1}, false);
  EXPECT_NEAR(internal::ThresholdsFor({&lone, 1})[0], 4.1765, 1e-3);
}

TEST(SignificanceTest, RunsThatDifferByATenthSeldomRaiseAnAlarm) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  const auto draw = [&](double size) {
    std::vector<internal::Estimate> runs(5);
    for (internal::Estimate& run : runs) {
      const double value = size * std::lognormal_distribution(0.0, 0.1)(random);
      run = {value, value, static_cast<uint64_t>(value)};
    }
    return runs;
  };
  int alarms = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<Pairing> pairs;
    for (int i = 1; i <= 20; ++i)
      pairs.push_back(PairingOfRuns(draw(1e5 / i), draw(1e5 / i), false));
    alarms += !std::ranges::equal(pairs, internal::ThresholdsFor(pairs),
                                  std::not_fn(internal::IsSignificant));
  }
  EXPECT_LE(alarms, 28);  // One in twenty would be 20.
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
    EXPECT_EQ(diff.RegressionAbove(0.001), &first);
    EXPECT_EQ(diff.RegressionAbove(0.5), nullptr);
  }
}

// Each binary is one function, on line 7 of the source whose path is the binary's and ".c".
class SourceOfEachBinary final : public SymbolSource {
  std::string FunctionAt(const Binary& /*binary*/, uint64_t /*place*/) override { return "f"; }
  std::string LineAt(const Binary& binary, uint64_t /*place*/) override {
    return binary.path + ".c:7";
  }
  std::vector<std::string> warnings() const override { return {}; }
};

// Such as "a/util 1 2": each group, and its samples before and after. A side's nth binary has n.
std::vector<std::string> Matched(Key key, const std::vector<std::string>& before,
                                 const std::vector<std::string>& after) {
  const DiffOptions options = {.view = View::kSamples, .by = key};
  SourceOfEachBinary symbols;
  const auto analyse = [&](const std::vector<std::string>& paths) {
    test::CaptureWriter writer(test::kZen4Machine);
    for (uint64_t n = 1; n <= paths.size(); ++n) {
      writer.AddMapping({n << 20, 4096, 0, paths[n - 1]}, {.time = 1});
      for (uint64_t i = 0; i < n; ++i)
        writer.AddSample(Pmu::kOp, {0x60000, n << 20, 0, 0, 0, 0, 0, 0});
    }
    Capture capture(Must(perfdata::Reader::Open(Input::FromBytes("made", writer.Bytes()))));
    Analysis analysis(DiffQueries(options), {.symbols = &symbols});
    Must(analysis.Add(capture));
    return analysis;
  };
  const Diff diff = Must(Compare(analyse(before), analyse(after), options));
  std::vector<std::string> rows;
  for (const Change& one : diff.groups)
    rows.push_back(
        absl::StrCat(one.key.front().second, " ", one.samples_before, " ", one.samples_after));
  return rows;
}

TEST(DiffTest, FilesMatchAcrossFoldersButNotTheirNamesakes) {
  const std::vector<std::string> before = {"/old/a/util", "/old/b/util", "/old/app"};
  const std::vector<std::string> after = {"/new/b/util", "/new/a/util", "/new/bin/app"};
  EXPECT_THAT(Matched(Key::kBinary, before, after),
              UnorderedElementsAre("a/util 1 2", "b/util 2 1", "app 3 3"));
  EXPECT_THAT(Matched(Key::kLine, before, after),
              UnorderedElementsAre("a/util.c:7 1 2", "b/util.c:7 2 1", "app.c:7 3 3"));
  EXPECT_THAT(Matched(Key::kBinary, {"/old/a/util", "/old/b/util"}, {"/new/c/util", "/new/b/util"}),
              UnorderedElementsAre("a/util 1 0", "b/util 2 2", "c/util 0 1"));
  EXPECT_THAT(Matched(Key::kBinary, {"/old/a/util", "/old/b/util"}, {"/new/b/util"}),
              UnorderedElementsAre("a/util 1 0", "b/util 2 1"));
  EXPECT_THAT(Matched(Key::kBinary, {"/old/util", "/old/b/util"}, {"/new/util", "/new/b/util"}),
              UnorderedElementsAre("util 1 1", "b/util 2 2"));
  EXPECT_THAT(Matched(Key::kBinary, {"/src/util", "/src/b/util"}, {"/src/util"}),
              UnorderedElementsAre("src/util 1 1", "b/util 2 0"));
}

}  // namespace
}  // namespace pmukit::ibs
