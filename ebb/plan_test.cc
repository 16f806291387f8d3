#include "pmukit/ebb/plan.h"

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_partition.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/test_events.h"

namespace pmukit::ebb {
namespace {

using testing::ElementsAre;
using Counters = std::vector<Counter>;

TEST(PlanTest, ChoosesCountersAndSetsTheEbbBit) {
  const Plan plan = Must(MakePlan(Cpu::kPower9, Counters{{{0x1e}, Period(5000)}, {{0x100f8}}}));
  ASSERT_EQ(plan.groups.size(), 1);
  EXPECT_THAT(plan.groups[0].events(), ElementsAre(Event{kEbb | 0x2001e}, Event{kEbb | 0x100f8}));
  EXPECT_EQ(plan.groups[0].counters[0].counter.period, Period(5000));
}

TEST(PlanTest, Power9CacheEventsStartOnPmc4) {
  EXPECT_THAT(Must(MakePlan(Cpu::kPower9, Counters{{{0x1e}}, {{0x6080}}})).groups[0].events(),
              ElementsAre(Event{kEbb | 0x46080}, Event{kEbb | 0x1001e}));
  const PlannedGroup group = Must(MakePlan(Cpu::kPower9, Counters{{{0x26080}}})).groups[0];
  EXPECT_THAT(group.events(), ElementsAre(Event{kEbb | 0x46080}, Event{kEbb | 0x26080}));
  EXPECT_EQ(group.counters[0].request, std::nullopt);
}

TEST(PlanTest, SaysWhyEventsPart) {
  EXPECT_EQ(Must(MakePlan(Cpu::kPower9, Counters{{{0x400f6}}, {{0x400f8}}})).groups[1].why_apart,
            "event 2 (0x400f8) needs PMC4, which event 1 (0x400f6) has");
  EXPECT_EQ(Must(MakePlan(Cpu::kPower9, Counters(5, {{0x1e}}))).groups[1].why_apart,
            "event 5 (0x1e) finds no free counter");
}

TEST(PlanTest, RefusesWhatCannotRunAlone) {
  EXPECT_THAT(ErrorOf(MakePlan(Cpu::kPower9, Counters{{{0x1e}}, {{0x3026080}}})),
              testing::StartsWith("event 2 (0x3026080) has a reserved"));
  EXPECT_THAT(ErrorOf(MakePlan(Cpu::kPower9, Counters(5000, {{0x1e}}))),
              testing::HasSubstr("at most 4096"));
}

// Tries every counter for each event that names none, with PMC4 opened first.
bool SomeChoiceFits(Cpu cpu, std::vector<Event> events) {
  for (Event& event : events) {
    if (internal::PmcOf(event) != 0) continue;
    for (int pmc = 1; pmc <= 4; ++pmc) {
      event.code += 0x10000;
      if (SomeChoiceFits(cpu, events)) return true;
    }
    return false;
  }
  std::ranges::stable_partition(events, [](Event event) { return internal::PmcOf(event) == 4; });
  if (PackGroup(cpu, events).ok()) return true;
  const auto cache = std::ranges::find_if(events, internal::IsCacheEvent);
  if (cache == events.end()) return false;
  events.insert(events.begin(), Event{(cache->code & ~0xf0000UL) | 0x40000});
  return PackGroup(cpu, events).ok();
}

TEST(PlanTest, EqualsExhaustiveSearch) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 150; ++trial) {
    const Cpu cpu = kAllCpus[trial % 3];
    Counters requests(1 + (random() % 7));
    for (Counter& request : requests) {
      const uint64_t bases[] = {0x1e, 0x1e, 0x6080, 0x6082, 0x50c040, 0x60c040, 0x40001e0, 0x1e0};
      request.event.code = bases[random() % 8] | (random() % 5) << 16;
      if (random() % 8 == 0) request.event.code = 0x600f4;
    }
    const Plan plan = Must(MakePlan(cpu, requests));
    std::vector<int> uses(requests.size());
    for (const PlannedGroup& group : plan.groups) {
      EXPECT_TRUE(PackGroup(cpu, group.events()).ok());
      for (const PlannedCounter& planned : group.counters) {
        if (!planned.request) continue;
        ++uses[*planned.request];
        const uint64_t asked = requests[*planned.request].event.code;
        EXPECT_EQ(planned.counter.event.code, kEbb | asked | planned.pmc << 16);
      }
    }
    EXPECT_THAT(uses, testing::Each(1));
    EXPECT_EQ(plan.lower_bound, plan.groups.size());
    EXPECT_EQ(plan.groups.size(), FewestGroupsByExhaustion(requests.size(), [&](const auto& some) {
                std::vector<Event> events;
                for (const int index : some) events.push_back({requests[index].event.code | kEbb});
                return SomeChoiceFits(cpu, events);
              }));
  }
}

}  // namespace
}  // namespace pmukit::ebb
