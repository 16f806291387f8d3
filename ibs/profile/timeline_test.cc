#include "pmukit/ibs/profile/timeline.h"

#include <algorithm>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::ibs {
namespace {

TEST(TimelineTest, EachBinHasItsOwnTimesInAnyOrderOfAdding) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; ++round) {
    const uint64_t start = random() >> (24 + (random() % 40));
    const uint64_t span = 1 + (random() >> (24 + (random() % 40)));
    std::vector<uint64_t> times(1 + (random() % 50));
    Timeline whole;
    Timeline parts[2];
    for (uint64_t& time : times) {
      time = start + (random() % span);
      whole.Add(time, {.samples = 1});
      parts[time - start < span / 9].Add(time, {.samples = 1});
    }
    parts[1].Merge(parts[0]);
    for (const Timeline& one : {whole, parts[1]}) {
      ASSERT_EQ(one.bin_width(), whole.bin_width());
      std::vector<uint64_t> counts(one.bins().size());
      for (const uint64_t time : times) ++counts.at((time - one.start()) / one.bin_width());
      EXPECT_TRUE(std::ranges::equal(counts, one.bins(), {}, {}, &Timeline::Bin::samples));
      EXPECT_NE(counts.front() * counts.back(), 0);
      EXPECT_LE(counts.size(), 160);
    }
  }
}

}  // namespace
}  // namespace pmukit::ibs
