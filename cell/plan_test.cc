#include "pmukit/cell/plan.h"

#include <map>
#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/cell/event_names.h"
#include "pmukit/cell/explain.h"
#include "pmukit/cell/test_events.h"
#include "pmukit/common/base/test_partition.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::cell {
namespace {

using testing::HasSubstr;

// The hardware's rules, by trying every word for every event. It shares nothing with the packer.
bool CanPlace(std::span<const Event> events, const std::map<int, std::tuple<int, int>>& carried,
              const std::set<int>& read) {
  if (events.empty()) return read.size() <= 2;
  const Event& event = events.front();
  if (event.signal == kCycles) return CanPlace(events.subspan(1), carried, read);
  const Group& group = *GroupOf(event.signal);
  const int size = group.island == Island::kMic ? 2 : 1;
  for (int first = 0; first < 4; first += size) {
    if ((group.words >> first & 1) == 0 || (event.word && *event.word / size != first / size)) {
      continue;
    }
    auto more = carried;
    const std::tuple<int, int> source(group.number, event.spe);
    if (more.emplace(first, source).first->second != source ||
        more.emplace(first + size - 1, source).first->second != source) {
      continue;
    }
    auto more_read = read;
    more_read.insert(first + (size == 2 && event.signal % 100 >= 32 ? 1 : 0));
    if (CanPlace(events.subspan(1), more, more_read)) return true;
  }
  return false;
}

bool IsLegal(const std::vector<Event>& events, Width width) {
  for (const Event& event : events) {
    if (event.signal == kSpuCycles || event.signal / 100 == 42 || event.signal / 100 == 43) {
      return events.size() == 1;
    }
    if (event.mode != events[0].mode) return false;
  }
  return events.size() <= CountersOf(width) && CanPlace(events, {}, {});
}

void ExpectExplainsBack(const Plan& plan, const std::vector<Event>& events) {
  std::set<size_t> seen;
  for (const PlannedRun& planned : plan.runs) {
    seen.insert(planned.events.begin(), planned.events.end());
    EXPECT_EQ(planned.why_apart.empty(), &planned == plan.runs.data());
    if (events[planned.events[0]].signal == kSpuCycles) continue;
    const std::vector<Reading> readings = Explain(planned.run);
    ASSERT_EQ(readings.size(), planned.events.size());
    for (const Reading& reading : readings) {
      Event wanted = events[planned.events[reading.counter]];
      const Event got = reading.event.value();
      if (!wanted.word || (wanted.signal / 1000 == 7 && *wanted.word / 2 == got.word.value() / 2)) {
        wanted.word = got.word;
      }
      EXPECT_TRUE(got == wanted) << wanted.signal << " became " << got.signal;
      EXPECT_THAT(reading.problems, testing::IsEmpty());
    }
  }
  EXPECT_EQ(seen.size(), events.size());
}

TEST(PlanTest, RandomListsExplainBackInAsFewRunsAsExhaustionFinds) {
  std::mt19937 random(5);
  for (int round = 0; round < 150; ++round) {
    std::vector<Event> events = RandomEvents(2 + (random() % 7), 1 + (random() % 4), random);
    if (round % 5 == 0) events.back().mode = CountMode::kProblem;
    const Width width = round % 3 == 0 ? Width::k16 : Width::k32;
    const Plan plan = Must(MakePlan(events, width));
    ExpectExplainsBack(plan, events);
    EXPECT_EQ(plan.lower_bound, plan.runs.size());
    EXPECT_EQ(plan.runs.size(),
              FewestGroupsByExhaustion(events.size(), [&](const std::vector<int>& items) {
                std::vector<Event> some;
                some.reserve(items.size());
                for (const int item : items) some.push_back(events[item]);
                EXPECT_EQ(PackRun(some, width).ok(), IsLegal(some, width));
                return IsLegal(some, width);
              }));
  }
}

TEST(PlanTest, PlansTheWholeCatalogue) {
  const EventNames names;
  std::vector<Event> events;
  for (const Signal& signal : AllSignals()) {
    events.push_back(Must(names.ParseSpec(std::to_string(signal.number))));
  }
  const Plan plan = Must(MakePlan(events));
  ExpectExplainsBack(plan, events);
  // Four events run alone, and the other 439 leave one counter spare.
  EXPECT_EQ(plan.runs.size(), 4 + (440 / 4));
  EXPECT_EQ(plan.lower_bound, plan.runs.size());
}

TEST(PlanTest, RefusesDuplicatesAndTooMuch) {
  EXPECT_THAT(ErrorOf(MakePlan(std::vector<Event>(2, {2100}))),
              HasSubstr("event 2: Branch_Commit (2100) is a duplicate of event 1"));
  EXPECT_THAT(ErrorOf(MakePlan(std::vector<Event>(4097, {2100}))), HasSubstr("more than 4096"));
  EXPECT_THAT(Must(MakePlan({})).runs, testing::IsEmpty());
}

}  // namespace
}  // namespace pmukit::cell
