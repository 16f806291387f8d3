#include "pmukit/ibs/stream/span_table.h"

#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::ibs::internal {
namespace {

// The functions are all of one size, and are met in no order.
TEST(SpanTableTest, FindsTheFunctionOfEachPlaceThatWasAdded) {
  for (const uint64_t base : {uint64_t{0}, uint64_t{0xffffffff81000000}, -uint64_t{1 << 20}}) {
    for (const uint64_t bytes : {2, 16, 100, 5000}) {
      std::mt19937_64 random(1);
      SpanTable table;
      table.Open();
      std::vector<Place> places;
      std::vector<uint32_t> expected;
      while (places.size() < 1000) {
        const uint64_t within = random() % (200 * bytes);
        const Place place = {nullptr, base + within};
        const uint64_t first = place.offset - (within % bytes);
        const auto number = static_cast<uint32_t>(within / bytes);
        if (table.Find(place) == PlaceTable::kNone)
          table.Add(place, first, first + bytes - 1, number);
        places.push_back(place);
        expected.push_back(number);
      }
      std::vector<uint32_t> found(places.size());
      table.FindAll(places, found);
      EXPECT_EQ(found, expected);
      EXPECT_EQ(table.Find({nullptr, base + (200 * bytes)}), PlaceTable::kNone);
      EXPECT_EQ(table.Find({nullptr, base - 1}), PlaceTable::kNone);
    }
  }
}

TEST(SpanTableTest, LeavesOutWhatLiesFarFromTheRest) {
  SpanTable table;
  table.Open();
  constexpr uint64_t kFar = uint64_t{1} << 40;
  table.Add({nullptr, 0}, 0, 9, 7);
  table.Add({nullptr, kFar}, kFar, kFar + 9, 8);
  EXPECT_EQ(table.Find({nullptr, 9}), 7);
  EXPECT_EQ(table.Find({nullptr, kFar}), PlaceTable::kNone);
}

}  // namespace
}  // namespace pmukit::ibs::internal
