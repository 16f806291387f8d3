#include "pmukit/common/io/scratch_sorter.h"

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

TEST(ScratchSorterTest, SortsAnyNumberOfRunsAgainAndAgain) {
  std::mt19937 random(1);
  // A run holds 101.
  for (const size_t count : {0, 1, 101, 102, 202, 20000}) {
    ScratchSorter<uint32_t> sorter(400);
    std::vector<uint32_t> expected;
    while (expected.size() < count) sorter.Add(expected.emplace_back(random() % 5000));
    sorter.Close();
    std::ranges::sort(expected);
    for (const size_t wanted : {size_t{50}, SIZE_MAX}) {
      std::vector<uint32_t> sorted;
      const bool ended = sorter.ForEach([&](uint32_t item) {
        sorted.push_back(item);
        return sorted.size() < wanted;
      });
      EXPECT_EQ(ended, count < wanted);
      EXPECT_EQ(sorted, std::vector(expected.begin(), expected.begin() + std::min(count, wanted)));
    }
  }
}

}  // namespace
}  // namespace pmukit::internal
