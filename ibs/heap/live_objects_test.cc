#include "pmukit/ibs/heap/live_objects.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>

#include "gtest/gtest.h"

namespace pmukit::ibs::internal::heap {
namespace {

TEST(LiveObjectsTest, AgreesWithAMapOfEveryByteAndHoldsNoMoreThanItsAddresses) {
  std::mt19937 random(1);
  LiveObjects objects({90, 3, 17, 18, 19, 40, 40, 63});
  std::array<uint32_t, 128> sites = {};
  for (uint32_t step = 1; step < 20'000; ++step) {
    const uint64_t start = random() % 96;
    const uint64_t end = start + (random() % 32);
    const uint32_t site = random() % 2 == 0 ? step : 0;
    site != 0 ? objects.Add(start, {end, site, true}) : objects.Remove(start, end);
    std::fill(&sites[start], &sites[end], site);
    LiveObjects child({18, 90});
    child.Inherit(objects);
    for (const LiveObjects* const one : {&objects, &child}) {
      ASSERT_LE(one->size(), one->addresses().size());
      for (const uint64_t address : one->addresses())
        ASSERT_EQ(one->At(address) != nullptr ? one->At(address)->site : 0, sites[address]);
    }
  }
}

TEST(LiveObjectsTest, FreeEndsABlockButNoMapping) {
  LiveObjects objects({12, 22});
  objects.Add(10, {20, 1, /*is_mapping=*/false});
  objects.Add(20, {30, 2, /*is_mapping=*/true});
  objects.Free(10);
  objects.Free(20);
  EXPECT_EQ(objects.At(12), nullptr);
  EXPECT_NE(objects.At(22), nullptr);
}

}  // namespace
}  // namespace pmukit::ibs::internal::heap
