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
using Codes = std::vector<uint64_t>;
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
  EXPECT_EQ(Must(MakePlan(Cpu::kPower9, Counters(5, {{0x4080}}))).groups[1].why_apart,
            "event 5 (0x4080) finds no free counter");
}

Plan PlanOf(Cpu cpu, const Codes& codes) {
  Counters requests;
  for (const uint64_t code : codes) requests.push_back({{code}});
  return Must(MakePlan(cpu, requests));
}

// The codes of each group, without the EBB bit.
std::vector<Codes> GroupsOf(Cpu cpu, const Codes& codes) {
  std::vector<Codes> groups;
  for (const PlannedGroup& group : PlanOf(cpu, codes).groups) {
    groups.emplace_back();
    for (const Event event : group.events()) groups.back().push_back(event.code ^ kEbb);
  }
  return groups;
}

TEST(PlanTest, TakesAnAlternativeCodeToSaveAGroup) {
  EXPECT_THAT(GroupsOf(Cpu::kPower8, {0x4000a, 0x400f6}), ElementsAre(Codes{0x1e054, 0x400f6}));
  EXPECT_THAT(GroupsOf(Cpu::kPower9, {0x3e054, 0x300fc}), ElementsAre(Codes{0x400f0, 0x300fc}));
  EXPECT_THAT(GroupsOf(Cpu::kPower10, {0x100fc, 0x200fa, 0x300fc, 0x400f6, 0x1e, 0x2}),
              ElementsAre(Codes{0x100fc, 0x200fa, 0x300fc, 0x400f6, 0x600f4, 0x500fa}));
  EXPECT_THAT(GroupsOf(Cpu::kPower10, {0x100f0, 0x100fe}), ElementsAre(Codes{0x100f0, 0x500fa}));
  // Each of three events makes room for the one before.
  EXPECT_THAT(GroupsOf(Cpu::kPower9, {0x200fa, 0x200f2, 0x3e054, 0x400fa}),
              ElementsAre(Codes{0x200fa, 0x300f2, 0x400f0, 0x500fa}));
  // PMC6 has no part in the threshold, on which POWER8's other counters must agree.
  EXPECT_THAT(GroupsOf(Cpu::kPower8, {0x1e, 0x200401e0}), ElementsAre(Codes{0x600f4, 0x200401e0}));
}

TEST(PlanTest, KeepsTheCodesThatItCan) {
  EXPECT_THAT(GroupsOf(Cpu::kPower9, {0x3e054, 0x300fc, 0x100f8, 0x100fc}),
              ElementsAre(Codes{0x3e054, 0x100f8}, Codes{0x300fc, 0x100fc}));
  // Moving the last two events would also do, but takes two alternatives.
  EXPECT_THAT(GroupsOf(Cpu::kPower9, {0x200f4, 0x200f2, 0x3e054}),
              ElementsAre(Codes{0x600f4, 0x200f2, 0x3e054}));
}

TEST(PlanTest, OnlyAPlainCodeOfTheRightCpuHasAlternatives) {
  // On POWER9, 0x1e054 is another event than 0x4000a, and on POWER10, 0x400f0 than 0x3e054.
  EXPECT_EQ(GroupsOf(Cpu::kPower9, {0x4000a, 0x400f6}).size(), 2);
  EXPECT_EQ(GroupsOf(Cpu::kPower10, {0x3e054, 0x300fc}).size(), 2);
  EXPECT_EQ(GroupsOf(Cpu::kPower9, {0x1001e, 0x100f8}).size(), 2);
  EXPECT_EQ(GroupsOf(Cpu::kPower9, {0x2003e054, 0x300fc}).size(), 2);
  EXPECT_EQ(GroupsOf(Cpu::kPower9, {0x0, 0x0, 0x0, 0x0, 0x0}).size(), 2);
}

TEST(PlanTest, AnAlternativeKeepsThePeriodAndTheBranchHistory) {
  constexpr uint64_t kHistoryOfCalls = uint64_t{0xd} << 60;
  const Plan plan = Must(MakePlan(
      Cpu::kPower9, Counters{{{kHistoryOfCalls | 0x3e054, 7}, Period(5000)}, {{0x300fc}}}));
  EXPECT_EQ(plan.groups.at(0).counters[0].counter,
            (Counter{{kHistoryOfCalls | 0x400f0, 7}, Period(5000)}));
  EXPECT_EQ(plan.groups[0].counters[0].pmc, 4);
}

TEST(PlanTest, BlamesNoClashThatAnAlternativeMends) {
  EXPECT_EQ(PlanOf(Cpu::kPower9, {0x3e054, 0x300fc, 0x400f6}).groups.at(1).why_apart,
            "event 2 (0x300fc) needs PMC3, which event 1 (0x3e054) has, and no alternative code "
            "lets events 1, 2 and 3 run together");
  EXPECT_EQ(PlanOf(Cpu::kPower9, {0x3e054, 0x300fc, 0x100f8, 0x100fc}).groups.at(1).why_apart,
            "event 4 (0x100fc) needs PMC1, which event 3 (0x100f8) has");
}

TEST(PlanTest, ProvesLongListsWithAlternatives) {
  // 1200 events share PMC3 and PMC4, and 3000 fit on any counter but one.
  Codes codes(800, 0x3e054);
  codes.resize(1200, 0x300fc);
  EXPECT_EQ(PlanOf(Cpu::kPower9, codes).groups.size(), 600);
  EXPECT_EQ(PlanOf(Cpu::kPower9, codes).lower_bound, 600);
  EXPECT_EQ(PlanOf(Cpu::kPower10, Codes(3000, 0x600f4)).groups.size(), 600);
  // Cycles and instructions come first, but must leave PMC1 to PMC4 to the others.
  codes.clear();
  for (const uint64_t code : {0x1e, 0x2, 0x100fc, 0x200fa, 0x300fc, 0x400f6}) {
    codes.insert(codes.end(), 600, code);
  }
  for (const Cpu cpu : kAllCpus) {
    const Plan plan = PlanOf(cpu, codes);
    EXPECT_EQ(plan.groups.size(), 600);
    EXPECT_EQ(plan.lower_bound, 600);
  }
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

// What Linux 6.12 would try for a task's ordinary event: its pair, and for each of the two, the
// same event with or without the idle time.
Codes KernelChoices(Cpu cpu, uint64_t code) {
  using Pairs = std::vector<std::pair<uint64_t, uint64_t>>;
  Pairs pairs;
  if (cpu != Cpu::kPower10) {
    pairs = {{0x20036, 0x40036},
             {0x200f2, 0x300f2},
             {0x200f4, 0x600f4},
             {0x3e054, 0x400f0},
             {0x400fa, 0x500fa}};
  }
  if (cpu == Cpu::kPower8) {
    pairs.insert(pairs.end(), {{0x10134, 0x301e2},
                               {0x10138, 0x40138},
                               {0x18082, 0x3e05e},
                               {0x1d14e, 0x401e8},
                               {0x1e054, 0x4000a},
                               {0x2013c, 0x3012e}});
  }
  pairs.insert(pairs.end(), {{0x1e, 0x600f4}, {0x2, 0x500fa}});
  Codes choices = {code};
  for (const auto& [one, other] : pairs) {
    for (const uint64_t choice : Codes(choices)) {
      if (choice == one || choice == other) choices.push_back(choice == one ? other : one);
    }
  }
  return choices;
}

bool SomeCodesFit(Cpu cpu, std::vector<Event> events, size_t position = 0) {
  if (events.size() > kCounters) return false;
  if (position == events.size()) return SomeChoiceFits(cpu, events);
  for (const uint64_t code : KernelChoices(cpu, events[position].code)) {
    events[position].code = kEbb | code;
    if (SomeCodesFit(cpu, events, position + 1)) return true;
  }
  return false;
}

// Returns how many events got an alternative code.
int ExpectBestPlan(Cpu cpu, const Codes& codes) {
  SCOPED_TRACE(testing::PrintToString(codes));
  const Plan plan = PlanOf(cpu, codes);
  std::vector<int> uses(codes.size());
  int swapped = 0;
  for (const PlannedGroup& group : plan.groups) {
    EXPECT_TRUE(PackGroup(cpu, group.events()).ok());
    EXPECT_EQ(group.why_apart.empty(), &group == plan.groups.data());
    for (const PlannedCounter& planned : group.counters) {
      if (!planned.request) continue;
      ++uses[*planned.request];
      Codes allowed = KernelChoices(cpu, codes[*planned.request]);
      for (uint64_t& code : allowed) code |= kEbb | (code >> 16 & 15 ? 0 : planned.pmc << 16);
      EXPECT_THAT(allowed, testing::Contains(planned.counter.event.code));
      swapped += planned.counter.event.code != allowed[0];
    }
  }
  EXPECT_THAT(uses, testing::Each(1));
  EXPECT_EQ(plan.lower_bound, plan.groups.size());
  EXPECT_EQ(plan.groups.size(), FewestGroupsByExhaustion(codes.size(), [&](const auto& some) {
              std::vector<Event> events;
              for (const int index : some) events.push_back({codes[index]});
              return SomeCodesFit(cpu, events);
            }));
  return swapped;
}

TEST(PlanTest, EqualsExhaustiveSearch) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 150; ++trial) {
    Codes codes(1 + (random() % 7));
    for (uint64_t& code : codes) {
      const uint64_t bases[] = {0x1e, 0x1e, 0x6080, 0x6082, 0x50c040, 0x60c040, 0x40001e0, 0x1e0};
      code = bases[random() % 8];
      code |= (random() % 5) << 16;
      if (random() % 8 == 0) code = 0x600f4;
    }
    ExpectBestPlan(kAllCpus[trial % 3], codes);
  }
}

TEST(PlanTest, EqualsExhaustiveSearchAmongAlternatives) {
  std::mt19937 random(1);
  for (const Cpu cpu : kAllCpus) {
    int swapped = 0;
    for (int trial = 0; trial < 300; ++trial) {
      Codes codes(2 + (random() % 6));
      for (uint64_t& code : codes) code = RandomClashingCode(random);
      swapped += ExpectBestPlan(cpu, codes);
    }
    EXPECT_GT(swapped, 5);
  }
}

TEST(PlanTest, EveryAlternativeIsFoundAndNoOther) {
  for (const Cpu cpu : kAllCpus) {
    for (const uint64_t code : kCodesWithAlternatives) ExpectBestPlan(cpu, {code, code});
  }
}

}  // namespace
}  // namespace pmukit::ebb
