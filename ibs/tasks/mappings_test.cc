#include "pmukit/ibs/tasks/mappings.h"

#include <array>
#include <random>
#include <utility>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::ibs::internal {
namespace {

Mapping Range(uint64_t first, uint64_t last, uint64_t label) {
  return {first, last, label, nullptr, true};
}

TEST(MappingsTest, ANewOneCoversOldOnesButNotInEarlierCopies) {
  std::mt19937 random(1);
  std::vector<std::pair<Mappings, std::array<uint64_t, 200>>> history(1);
  for (uint64_t label = 1; label < 400; ++label) {
    auto [mappings, labels] = history[random() % 4 == 0 ? random() % label : label - 1];
    const uint64_t first = random() % 150;
    const uint64_t last = first + (random() % (1 + (random() % 50)));
    mappings.Add(Range(first, last, label), label);
    std::fill(&labels[first], &labels[last + 1], label);
    history.emplace_back(mappings, labels);
  }
  for (const auto& [mappings, labels] : history) {
    for (uint64_t address = 0; address < labels.size(); ++address) {
      const Mapping* const found = mappings.Find(address);
      ASSERT_EQ(found != nullptr ? found->bias : 0, labels[address]);
      if (found == nullptr) continue;
      ASSERT_EQ(labels[found->first], found->bias);
      ASSERT_EQ(labels[found->last], found->bias);
    }
  }
}

// An unbalanced tree would overflow the stack.
TEST(MappingsTest, ManyCanBeCutFromOneThatFillsTheAddressSpace) {
  Mappings mappings;
  mappings.Add(Range(0, UINT64_MAX, 0), 1);
  for (uint64_t i = 1; i <= 20'000; ++i) mappings.Add(Range(i << 21, (i << 21) + 9, i), i + 1);
  EXPECT_EQ(mappings.Find(777 << 21)->bias, 777);
  EXPECT_EQ(mappings.Find((777 << 21) + 10)->bias, 0);
  EXPECT_EQ(mappings.Find(UINT64_MAX)->first, (uint64_t{20'000} << 21) + 10);
}

}  // namespace
}  // namespace pmukit::ibs::internal
