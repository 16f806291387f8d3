#include <algorithm>
#include <map>
#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/ibs/perfdata/test_reading.h"

namespace pmukit::ibs::perfdata::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Rounds = std::vector<std::vector<uint64_t>>;

// Samples are labelled from 1, in file order.
Writer WithTimes(const Rounds& rounds) {
  Writer writer = OneEvent();
  uint64_t label = 0;
  for (const std::vector<uint64_t>& times : rounds) {
    for (const uint64_t time : times) writer.Add(SampleBytes(++label, time));
    writer.EndRound();
  }
  return writer;
}

std::vector<uint64_t> Order(const Rounds& rounds) { return ReadAll(WithTimes(rounds).Bytes()).ips; }

// The rule of time_order.h, at its plainest.
std::vector<uint64_t> ModelOrder(const Rounds& rounds) {
  std::vector<uint64_t> order;
  std::multimap<uint64_t, uint64_t> queue;
  const auto release = [&](uint64_t limit) {
    for (; !queue.empty() && queue.begin()->first <= limit; queue.erase(queue.begin())) {
      order.push_back(queue.begin()->second);
    }
  };
  uint64_t label = 0;
  uint64_t limit = 0;
  for (const std::vector<uint64_t>& times : rounds) {
    for (const uint64_t time : times) {
      if (time == 0) {
        order.push_back(++label);
      } else {
        queue.emplace(time, ++label);
      }
    }
    if (!queue.empty()) release(std::exchange(limit, queue.rbegin()->first));
  }
  release(UINT64_MAX);
  return order;
}

TEST(TimeOrderTest, SortsAcrossTheNextRoundButNoFurther) {
  EXPECT_THAT(Order({{30, 10}, {20, 40}}), ElementsAre(2, 3, 1, 4));
  EXPECT_THAT(Order({{30, 10}, {40}, {20}}), ElementsAre(2, 1, 4, 3));
}

TEST(TimeOrderTest, KeepsEqualTimesInFileOrderAndPassesUntimedRecordsAtOnce) {
  EXPECT_THAT(Order({{5, 5, 0, 4, UINT64_MAX, 5}}), ElementsAre(3, 5, 4, 1, 2, 6));
}

TEST(TimeOrderTest, OtherRecordsTimesCountToo) {
  Writer writer = OneEvent();
  writer.Add(RecordBytes(PERF_RECORD_EXIT, Words({0, 0, 0, 100})));
  writer.EndRound();
  writer.Add(SampleBytes(1, 50));
  writer.EndRound();  // Releases up to 100.
  writer.Add(SampleBytes(2, 40));
  EXPECT_THAT(ReadAll(writer.Bytes()).ips, ElementsAre(1, 2));
}

TEST(TimeOrderTest, AFileWithoutSampleIdAllStaysInFileOrder) {
  Writer writer = WithTimes({{2, 1}});
  writer.attr(0).sample_id_all = 0;
  EXPECT_THAT(ReadAll(writer.Bytes()).ips, ElementsAre(1, 2));
}

TEST(TimeOrderTest, AgreesWithThePlainRuleOnRandomRounds) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int time_bits = 1 + (trial % 62);
    Rounds rounds(1 + (random() % 6));
    uint64_t start = 0;
    for (std::vector<uint64_t>& times : rounds) {
      times.resize(random() % 3 == 0 ? random() % 4 : random() % 1500);
      for (uint64_t& time : times) time = start + (random() >> (64 - time_bits));
      start += random() >> (65 - time_bits - (time_bits == 1 ? 1 : 0));
    }
    ASSERT_EQ(Order(rounds), ModelOrder(rounds)) << trial;
  }
}

TEST(TimeOrderTest, LittleMemoryLosesNothingAndWarnsOnlyIfTheOrderSuffers) {
  std::vector<uint64_t> times(20000);
  for (size_t i = 0; i < times.size(); ++i) times[i] = 100 + i;
  const Reading sorted = ReadAll(WithTimes({times}).Bytes(), {.sort_memory = 100000});
  EXPECT_EQ(sorted.ips, ModelOrder({times}));
  EXPECT_EQ(sorted.warnings, "");

  std::ranges::reverse(times);
  const Reading reversed = ReadAll(WithTimes({times}).Bytes(), {.sort_memory = 100000});
  EXPECT_EQ(reversed.ips.size(), times.size());
  EXPECT_THAT(reversed.warnings, HasSubstr("--sort-memory"));
  EXPECT_EQ(Order({times}), ModelOrder({times}));
}

}  // namespace
}  // namespace pmukit::ibs::perfdata::test
