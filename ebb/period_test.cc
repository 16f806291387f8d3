#include "pmukit/ebb/period.h"

#include "gtest/gtest.h"

namespace pmukit::ebb {
namespace {

static_assert(Period::Of(1'000'000)->preload() == 0x7ff0bdc0);

TEST(PeriodTest, HoldsOneTo2To31) {
  EXPECT_EQ(Period::Of(1)->preload(), 0x7fffffff);
  EXPECT_EQ(Period::Of(0x80000000)->preload(), 0);
  for (const uint64_t events : {0UL, 0x80000001UL, 0x100000001UL}) EXPECT_FALSE(Period::Of(events));
}

TEST(PeriodTest, ComesBackFromItsPreload) {
  EXPECT_EQ(Period::FromPreload(0x7ff0bdc0), Period::Of(1'000'000));
  EXPECT_EQ(Period::FromPreload(0), Period::Longest());
  EXPECT_FALSE(Period::FromPreload(0x80000000));
  EXPECT_FALSE(Period::FromPreload(UINT64_MAX));
}

TEST(PeriodTest, CountsPastTheOverflow) {
  EXPECT_EQ(Period::Of(1000)->EventsSinceReload(0x80000000 - 1000), 0);
  EXPECT_EQ(Period::Of(1000)->EventsSinceReload(0x80000007), 1007);
}

}  // namespace
}  // namespace pmukit::ebb
