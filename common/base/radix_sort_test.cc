#include "pmukit/common/base/radix_sort.h"

#include <random>
#include <utility>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

TEST(RadixSortTest, EqualsAStableSort) {
  using Item = std::pair<uint64_t, size_t>;
  std::mt19937_64 random(1);
  for (const uint64_t varying : {0x0UL, 0x7UL, 0xff00ffUL, 0x8000000000000f00UL, ~0UL}) {
    for (const size_t size : {0, 1, 2, 1000}) {
      std::vector<Item> items(size);
      for (size_t i = 0; i < size; ++i) items[i] = {0x5555 ^ (random() & varying), i};
      std::vector<Item> expected = items;
      std::ranges::sort(expected);
      RadixSort<Item>(items, &Item::first);
      EXPECT_EQ(items, expected) << varying << ", " << size;
    }
  }
}

}  // namespace
}  // namespace pmukit::internal
