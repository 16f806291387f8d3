#include "pmukit/ibs/layout/advisor.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace pmukit::ibs::internal {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using enum LayoutAdvice::Kind;

constexpr uint64_t kFirstObject = 0x10000;

// A struct whose fields have these sizes, and the samples of an array of it.
class Scene {
 public:
  explicit Scene(const std::vector<uint64_t>& sizes) {
    for (const uint64_t size : sizes) {
      const uint64_t alignment = size <= 8 ? size : 8;
      shape.size = RoundUp(shape.size, alignment);
      shape.fields.push_back(
          {std::to_string(shape.fields.size()), 8 * shape.size, 8 * size, alignment});
      shape.size += size;
    }
    shape.alignment = 8;
    shape.size = RoundUp(shape.size, 8);
  }

  // The next function loads these fields of 32 objects, and each load misses.
  void Visit(const std::vector<size_t>& fields, uint64_t first_object = kFirstObject) {
    for (const size_t field : fields) {
      use.touches.push_back({functions_, field, 0, 1, 32, 0, 3200});
      for (uint64_t i = 0; i < 32; ++i)
        Add(field, first_object + (i * std::max(shape.size, spacing)), 1, false);
    }
    ++functions_;
  }

  void Write(size_t field, int32_t thread, uint64_t object = 0) {
    use.touches.push_back({functions_++, field, 0, 1, 0, 32, 0});
    for (int i = 0; i < 32; ++i) Add(field, kFirstObject + (object * shape.size), thread, true);
  }

  std::vector<LayoutAdvice> Advice() const { return Advise(shape, use).advice; }

  std::vector<LayoutAdvice::Kind> Kinds() const {
    std::vector<LayoutAdvice::Kind> kinds;
    for (const LayoutAdvice& one : Advice()) kinds.push_back(one.kind);
    return kinds;
  }

  std::vector<size_t> Order() const {
    const LayoutAdvice first = Advice().front();
    std::vector<size_t> order;
    order.reserve(first.order.size());
    for (const LayoutAdvice::Move& move : first.order) order.push_back(move.member);
    return order;
  }

  StructShape shape;
  StructUse use;
  uint64_t spacing = 0;  // From one object to the next, if that is more than its size.

 private:
  void Add(size_t field, uint64_t object, int32_t thread, bool is_store) {
    ++use.samples;
    ++use.misses;
    use.accesses.push_back(
        {1, thread, object + (shape.fields[field].bit_offset / 8), object, field, is_store});
  }

  size_t functions_ = 0;
};

TEST(AdvisorTest, BringsHotFieldsTogether) {
  Scene scene({8, 120, 8, 120});
  scene.Visit({0, 2});
  ASSERT_THAT(scene.Kinds(), ElementsAre(kReorder));
  EXPECT_THAT(scene.Order(), ElementsAre(0, 2, 1, 3));
  EXPECT_EQ(Advise(scene.shape, scene.use).cost.lines_per_visit, 2);
  EXPECT_EQ(scene.Advice()[0].after->lines_per_visit, 1);
}

TEST(AdvisorTest, ALongArrayThatNeverMissesIsNoPartOfTheVisit) {
  Scene scene({8, 120, 8});
  scene.Visit({0, 2});
  scene.use.touches.insert(scene.use.touches.begin() + 1, {0, 1, 0, 120, 64, 64, 0, true});
  const Verdict verdict = Advise(scene.shape, scene.use);
  EXPECT_THAT(verdict.heats, ElementsAre(Heat::kHot, Heat::kWarm, Heat::kHot));
  EXPECT_EQ(verdict.cost.hot_lines, 2);
}

TEST(AdvisorTest, SplitsColdFieldsOffOnlyWithEnoughSamples) {
  Scene scene({8, 8, 240});
  scene.Visit({0, 1});
  EXPECT_THAT(scene.Kinds(), ElementsAre(kKeep));
  scene.Visit({0, 1});
  ASSERT_THAT(scene.Kinds(), ElementsAre(kSplit));
  EXPECT_THAT(scene.Advice()[0].members, ElementsAre(2));
  EXPECT_EQ(scene.Advice()[0].after->size, 16);
}

TEST(AdvisorTest, SaysThatALayoutIsGood) {
  Scene scene({8, 8, 8, 4, 4});
  scene.Visit({0, 1, 2, 3, 4});
  ASSERT_THAT(scene.Kinds(), ElementsAre(kKeep));
  EXPECT_THAT(scene.Advice()[0].message, HasSubstr("good already"));
}

TEST(AdvisorTest, LeavesAloneWhatNeverMisses) {
  Scene scene({8, 120, 8, 120});
  scene.Visit({0, 2});
  scene.use.misses = 0;
  EXPECT_THAT(scene.Kinds(), ElementsAre(kKeep));
}

TEST(AdvisorTest, ClosesHoles) {
  Scene scene({1, 8, 1, 8, 1});
  scene.Visit({0, 1, 2, 3, 4});
  ASSERT_THAT(scene.Kinds(), ElementsAre(kReorder));
  EXPECT_EQ(scene.Advice()[0].after->size, 24);
}

TEST(AdvisorTest, ASmallerSizeCountsOnlyIfMallocGivesLessRoom) {
  const auto advice_on = [](const std::vector<uint64_t>& sizes, uint64_t spacing) {
    Scene scene(sizes);
    scene.spacing = spacing;
    scene.use.may_be_on_heap = true;
    scene.Visit({1});
    return scene.Advice().front();
  };
  // From 40 bytes to 32, both of which malloc rounds to 48.
  EXPECT_EQ(advice_on({4, 8, 8, 4, 8}, 40).kind, kReorder);
  EXPECT_EQ(advice_on({4, 8, 8, 4, 8}, 48).kind, kKeep);
  // From 24 to 16, and so from 32 to 32.
  EXPECT_EQ(advice_on({4, 8, 4}, 32).kind, kKeep);
  EXPECT_THAT(advice_on({4, 8, 8, 4, 8, 8}, 64).message,
              HasSubstr("rounding: 64 before, 48 after"));
}

TEST(AdvisorTest, EveryAdvisedOrderShowsAGain) {
  constexpr uint64_t kSizes[] = {1, 2, 4, 8, 8, 16, 24, 56};
  std::mt19937 random(1);
  int orders = 0;
  for (int round = 0; round < 2000; ++round) {
    std::vector<uint64_t> sizes(3 + (random() % 8));
    for (uint64_t& size : sizes) size = kSizes[random() % std::size(kSizes)];
    Scene scene(sizes);
    for (size_t visits = 1 + (random() % 3); visits > 0; --visits) {
      const size_t first = random() % (sizes.size() - 1);
      random() % 2 == 0 ? scene.Visit({first}) : scene.Visit({first, sizes.size() - 1});
    }
    const Verdict verdict = Advise(scene.shape, scene.use);
    if (verdict.advice.front().kind != kReorder) continue;
    ++orders;
    const LayoutCost after = verdict.advice.front().after.value();
    EXPECT_TRUE(after.size < verdict.cost.size || after.hot_lines < verdict.cost.hot_lines ||
                after.lines_per_visit < verdict.cost.lines_per_visit - 0.05)
        << verdict.advice.front().message;
  }
  EXPECT_GT(orders, 500);
}

TEST(AdvisorTest, OnTheHeapAlignmentNeedsAnAllocatorThatAligns) {
  Scene fields({8, 8});
  fields.Write(0, 1);
  fields.Write(1, 2);
  Scene objects({8, 8});
  objects.Write(0, 1, 0);
  objects.Write(0, 2, 1);
  Scene straddling({8, 8, 8, 8, 8, 8, 8, 8});
  straddling.Visit({0, 1, 2, 3, 4, 5, 6, 7}, kFirstObject + 16);
  for (Scene* const scene : {&fields, &objects, &straddling}) {
    EXPECT_THAT(scene->Advice()[0].message, Not(HasSubstr("aligned_alloc")));
    scene->use.may_be_on_heap = true;
    EXPECT_THAT(scene->Advice()[0].message, HasSubstr("aligned_alloc(64, "));
  }
  straddling.shape.alignment = 64;  // As if only the declaration had been changed.
  ASSERT_THAT(straddling.Kinds(), ElementsAre(kAlign));
  EXPECT_THAT(straddling.Advice()[0].message, HasSubstr("aligned_alloc(64, "));
}

TEST(AdvisorTest, AdviceOnRustIsInRustsTerms) {
  Scene scene({8, 120, 8, 120});
  scene.shape.is_rust = scene.use.may_be_on_heap = true;
  scene.Visit({0, 2});
  EXPECT_THAT(scene.Advice()[0].message, HasSubstr("#[repr(C)]"));
  scene.Write(0, 1);
  scene.Write(1, 2);
  ASSERT_EQ(scene.Advice()[0].kind, kPad);
  EXPECT_THAT(scene.Advice()[0].message,
              testing::AllOf(HasSubstr("#[repr(C)]"), HasSubstr("#[repr(align(64))]"),
                             Not(HasSubstr("alloc"))));
}

TEST(AdvisorTest, KeepsInheritedFieldsFirstAndAFlexibleArrayLast) {
  Scene scene({8, 120, 8, 112, 8});
  scene.shape.fields[0].anchor = Field::Anchor::kFixed;
  scene.shape.first_free_byte = 8;
  scene.shape.fields[4].anchor = Field::Anchor::kLast;
  scene.Visit({0, 2});
  EXPECT_THAT(scene.Order(), ElementsAre(2, 1, 3, 4));
}

TEST(AdvisorTest, AlignsObjectsThatStraddleLines) {
  Scene scene({8, 8, 8, 8, 8, 8, 8, 8});
  scene.Visit({0, 1, 2, 3, 4, 5, 6, 7}, kFirstObject + 16);
  EXPECT_THAT(scene.Kinds(), ElementsAre(kAlign));
}

TEST(AdvisorTest, TellsThreeKindsOfSharingApart) {
  Scene fields({8, 8});
  fields.Write(0, 1);
  fields.Write(1, 2);
  ASSERT_THAT(fields.Kinds(), ElementsAre(kPad));
  EXPECT_EQ(fields.Advice()[0].after->size, 128);

  Scene objects({8, 8});
  objects.Write(0, 1, 0);
  objects.Write(0, 2, 1);
  EXPECT_THAT(objects.Kinds(), ElementsAre(kAlign));

  Scene bytes({8, 8});
  bytes.Write(0, 1);
  bytes.Write(0, 2);
  EXPECT_THAT(bytes.Kinds(), ElementsAre(kShard));

  Scene padded({8, 56, 8, 56});
  padded.Write(0, 1);
  padded.Write(2, 2);
  EXPECT_THAT(padded.Kinds(), ElementsAre(kKeep));
}

TEST(AdvisorTest, TellsOfFalseSharingThatNoOrderMends) {
  Scene scene({8, 8, 8});
  scene.shape.fields[0].anchor = scene.shape.fields[1].anchor = Field::Anchor::kFixed;
  scene.shape.first_free_byte = 16;
  scene.Write(0, 1);
  scene.Write(1, 2);
  ASSERT_THAT(scene.Kinds(), ElementsAre(kPad));
  EXPECT_THAT(scene.Advice()[0].members, ElementsAre(0, 1));
  EXPECT_THAT(scene.Order(), ElementsAre());
}

TEST(AdvisorTest, GivesNoneWithoutGrounds) {
  Scene scene({8, 120, 8, 120});
  EXPECT_THAT(scene.Kinds(), ElementsAre(kNone));
  scene.Visit({0, 2});
  scene.shape.fields[1].bits -= 64;  // No rule explains the hole.
  EXPECT_THAT(scene.Kinds(), ElementsAre(kNone));
}

}  // namespace
}  // namespace pmukit::ibs::internal
