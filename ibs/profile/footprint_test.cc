#include "pmukit/ibs/profile/footprint.h"

#include "gtest/gtest.h"
#include "pmukit/common/base/mix.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Mix;

constexpr uint64_t kCache = 1 << 20;
constexpr uint64_t kPeriod = 250'000;

// Of synthetic samples, which `threads` take in turn.
bool Outgrows(auto address_of, uint64_t samples = 5000, int threads = 1) {
  Footprint halves[2];
  for (uint64_t i = 0; i < samples; ++i) {
    halves[i % 2].Add(static_cast<int>(i % threads), (1 + (i / threads)) * kPeriod, address_of(i));
  }
  halves[0].Merge(halves[1]);
  return halves[0].Outgrows(kCache);
}

TEST(FootprintTest, RandomAccessesMustRangeBeyondTheCache) {
  for (const uint64_t samples : {30, 5000}) {
    EXPECT_TRUE(Outgrows([](uint64_t i) { return Mix(Mix(i)) % (4 * kCache); }, samples));
    EXPECT_FALSE(Outgrows([](uint64_t i) { return Mix(Mix(i)) % (kCache / 2); }, samples));
  }
}

TEST(FootprintTest, AFewLinesFitHoweverFarApartTheyLie) {
  EXPECT_FALSE(Outgrows([](uint64_t i) { return Mix(Mix(i)) % 200 * kCache; }));
}

TEST(FootprintTest, EachThreadHasItsOwnCache) {
  EXPECT_FALSE(Outgrows([](uint64_t i) { return (i % 16 * kCache) + (Mix(Mix(i)) % (kCache / 2)); },
                        5000, 16));
}

TEST(FootprintTest, ASweepIsInOrderEvenIfItGoesRoundBetweenSamples) {
  constexpr uint64_t kSize = 16 * kCache;
  const auto seen = [](auto address_of) {
    Footprint footprint;
    for (uint64_t i = 0; i < 500; ++i) footprint.Add(1, (1 + i) * kPeriod, address_of(i) % kSize);
    return footprint;
  };
  EXPECT_TRUE(seen([](uint64_t i) { return i * 4096; }).IsInOrder());
  EXPECT_TRUE(seen([](uint64_t i) {
                return (i * kSize * 247 / 100) + (Mix(Mix(i)) % kCache);
              }).IsInOrder());
  const Footprint random = seen([](uint64_t i) { return Mix(Mix(i)); });
  EXPECT_FALSE(random.IsInOrder());
  EXPECT_NEAR(random.Extent().value_or(0), kSize, kCache);
}

TEST(FootprintTest, OnlyAFastSweepWaits) {
  constexpr uint64_t kArray = 1 << 28;
  EXPECT_FALSE(Outgrows([](uint64_t i) { return i * kPeriod % kArray; }));
  EXPECT_FALSE(Outgrows([](uint64_t i) { return kArray - (i * kPeriod % kArray); }));
  EXPECT_TRUE(Outgrows([](uint64_t i) { return 20 * i * kPeriod % kArray; }));
}

}  // namespace
}  // namespace pmukit::ibs::internal
