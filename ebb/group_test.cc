#include "pmukit/ebb/group.h"

#include <random>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_allocations.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/test_events.h"

namespace pmukit::ebb {
namespace {

using enum Cpu;
using testing::ElementsAre;
using testing::HasSubstr;
using Events = std::vector<Event>;

std::string Why(Cpu cpu, const Events& events) {
  const Packed<Group, Refusal> group = PackGroup(cpu, events);
  return group.ok() ? "OK" : ErrorOf(ToStatus(group.refusal(), cpu, events));
}

TEST(GroupTest, PacksCyclesAndInstructions) {
  const Group group = *PackGroup(kPower9, Events{{kEbb | 0x1001e}, {kEbb | 0x500fa}}, kAllButUser);
  EXPECT_THAT(group.pmcs, ElementsAre(1, 5, 0, 0, 0, 0));
  EXPECT_EQ(group.mmcr0, 1U << 15 | 1U << 14);
  EXPECT_EQ(group.mmcr1, 0x1eU << 24);
  const uint64_t frozen = 1UL << 63 | 1UL << 58 | 1UL << 57;
  EXPECT_EQ(group.mmcr2, frozen | frozen >> 4 * 9);
  EXPECT_EQ(group.mmcra, 2UL << 42);
}

TEST(GroupTest, GivesTheLowestCounterThatNoEventNames) {
  EXPECT_THAT(PackGroup(kPower8, Events{{0x1e}, {0x100f8}, {0x2}})->pmcs,
              ElementsAre(2, 1, 3, 0, 0, 0));
}

TEST(GroupTest, OnBareMetalTheKernelIsTheHypervisor) {
  const Events events = {{0x1001e}};
  EXPECT_EQ(PackGroup(kPower9, events, {.kernel = true}, Platform::kBareMetal)->mmcr2, 1UL << 57);
  EXPECT_EQ(PackGroup(kPower9, events, {.hypervisor = true}, Platform::kBareMetal)->mmcr2, 0);
}

TEST(GroupTest, EncodesPower10Thresholds) {
  const auto field = [](uint64_t threshold) {
    return PackGroup(kPower10, Events{{0x35340401e0, threshold}})->mmcra >> 45;
  };
  EXPECT_EQ(field(255), 255);
  EXPECT_EQ(field(256), 1 << 8 | 64);
  EXPECT_EQ(field(262143), 5 << 8 | 255);
}

TEST(GroupTest, NamesTheEventAndTheRule) {
  EXPECT_EQ(Why(kPower9, {{0x1001e}, {0x20002}, {0x100f0}}),
            "event 3 (0x100f0) needs PMC1, which event 1 (0x1001e) has");
  EXPECT_THAT(Why(kPower8, {{0x1041e}}), HasSubstr("sets bits 10, which power8 does not know"));
  EXPECT_THAT(Why(kPower9, {{0x7001e}}), HasSubstr("names PMC7"));
  EXPECT_THAT(Why(kPower9, {{0x6001e}}), HasSubstr("only 0x600f4"));
  EXPECT_THAT(Why(kPower9, {{kEbb | 0x1e}}), HasSubstr("names no counter"));
  EXPECT_THAT(Why(kPower9, {{1UL << 62 | 0x1001e}}), HasSubstr("branch history"));
  EXPECT_THAT(Why(kPower9, {{0xc0401e0}}), HasSubstr("reserved"));
  EXPECT_THAT(Why(kPower10, {{0xf340401e0}}), HasSubstr("reserved"));
  EXPECT_THAT(Why(kPower8, {{0x8135340401e0}}), HasSubstr("mantissa"));
  EXPECT_THAT(Why(kPower8, {{0x116080}}), HasSubstr("cache select"));
  EXPECT_THAT(Why(kPower9, {{0x26080}, {0x46080}}), HasSubstr("PMC4"));
  EXPECT_THAT(Why(kPower9, Events(300, {0x1e})), HasSubstr("event 5 (0x1e) is the fifth"));
}

TEST(GroupTest, NamesTheSharedSetting) {
  EXPECT_EQ(Why(kPower9, {{0x500fa}, {0x1100fc}, {0x23e054}}),
            "event 3 (0x23e054) differs from event 2 (0x1100fc) in the L1 qualifier (bits 21:20), "
            "which the counters share");
  EXPECT_THAT(Why(kPower9, {{kEbb | 0x1001e}, {0x600f4}}), HasSubstr("EBB bit"));
  EXPECT_THAT(Why(kPower9, {{0x46080}, {0x36082}}), HasSubstr("L2 and L3"));
  EXPECT_THAT(Why(kPower9, {{0x40401e0}, {0x101ec}}), HasSubstr("sampling"));
  EXPECT_THAT(Why(kPower10, {{0x35340401e0, 1000}, {0x35340101ec, 2000}}), HasSubstr("threshold"));
  EXPECT_THAT(Why(kPower8, {{0x100030056}, {0x20004f052}}), HasSubstr("fabric"));
  EXPECT_THAT(Why(kPower10, {{0x14242}, {0x200fc}}), HasSubstr("radix"));
  EXPECT_THAT(Why(kPower9, {{0xd00000000001001e}, {0xe000000000020002}}), HasSubstr("filter"));
}

TEST(GroupTest, ExplainedCountersPackToTheSameRegisters) {
  std::mt19937_64 random(1);
  int checked = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    const Cpu cpu = kAllCpus[trial % 3];
    Events events = RandomGroup(cpu, 1 + (random() % 6), random);
    // Linux ORs unused thresholds together, into a value that no one event can ask for.
    for (Event& event : events) event.config1 = events[0].config1;
    const Packed<Group, Refusal> group = PackGroup(cpu, events);
    if (!group.ok()) continue;
    Events explained;
    for (size_t i = 0; i < events.size(); ++i) {
      explained.push_back(ExplainCounter(cpu, *group, group->pmcs[i]));
      EXPECT_EQ(explained[i].code & 0xffcff, events[i].code & 0xffcff);
      explained[i].code |= events[i].code & 0xf000000000000000;
      if (group->pmcs[i] > 4) explained[i].config1 = events[i].config1;
    }
    // Settings that Linux merges unchecked can add up to a reserved value.
    const Packed<Group, Refusal> again = PackGroup(cpu, explained);
    if (!again.ok()) continue;
    ++checked;
    EXPECT_EQ(std::tie(again->mmcr0, again->mmcr1, again->mmcr2, again->mmcra, again->mmcr3),
              std::tie(group->mmcr0, group->mmcr1, group->mmcr2, group->mmcra, group->mmcr3));
  }
  EXPECT_GT(checked, 2500);
}

TEST(GroupTest, AllocatesNothing) {
  const uint64_t at_start = AllocationsSoFar();
  const Events events = {{0x1001e}, {0x2}, {0x3001e}, {0x400fa}, {0x500fa}, {0x600f4}};
  const uint64_t before = AllocationsSoFar();
  EXPECT_TRUE(PackGroup(kPower10, events).ok());
  EXPECT_EQ(AllocationsSoFar(), before);
  EXPECT_GT(before, at_start);
}

}  // namespace
}  // namespace pmukit::ebb
