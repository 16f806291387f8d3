#include "pmukit/cell/run.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/cell/describe.h"
#include "pmukit/cell/explain.h"
#include "pmukit/cell/signal.h"
#include "pmukit/common/base/test_allocations.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::cell {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Events = std::vector<Event>;

Run Pack(const Events& events, Width width = Width::k32) { return *PackRun(events, width); }

std::string Refused(const Events& events, Width width = Width::k32) {
  const auto run = PackRun(events, width);
  return run.ok() ? "OK" : ErrorOf(ToStatus(run.refusal(), events, width));
}

std::string Caveats(const Events& events) {
  std::string ids;
  for (const Caveat& caveat : CaveatsOf(Pack(events))) ids += caveat.id;
  return ids;
}

TEST(GroupTest, NoGroupHidesAnother) {
  int found = 0;
  for (uint32_t number = 0; number <= UINT16_MAX; ++number) found += FindGroup(number) ? 1 : 0;
  EXPECT_EQ(found, 42);  // The rows of the table.
}

TEST(GroupTest, EverySignalIsInItsGroup) {
  for (const Signal& signal : AllSignals()) {
    EXPECT_EQ(FindSignal(signal.number), &signal);
    EXPECT_EQ(GroupOf(signal.number) == nullptr, signal.number <= kSpuCycles);
    EXPECT_NE(FindSignal(OnThread1(signal.number)), nullptr);
  }
  EXPECT_EQ(GroupOf(2132), nullptr);
  EXPECT_EQ(GroupOf(65700), nullptr);
  EXPECT_EQ(FindGroup(21 + 256), nullptr);
}

TEST(PackRunTest, TheUpperHalfOfAPairIsReadThroughTheOtherSlot) {
  const auto run = Pack({{7109}, {7134}});
  EXPECT_EQ(run.pm07_control[1], 0x89c00000);
  EXPECT_EQ(run.group_control, 0x10000000);
  EXPECT_THAT(run.routing(), ElementsAre(Route{71, 0b0011}));
  EXPECT_EQ(Pack({{7134}}).group_control, 0x40000000);
}

TEST(PackRunTest, HighBitsOfTheTokenManagerStartAgainAtZero) {
  EXPECT_EQ(Pack({{65764}}).pm07_control[0], 0x01c00000);
  EXPECT_EQ(Pack({{65764}}).group_control, 0x80000000);
}

TEST(PackRunTest, CyclesTakesNoSlot) {
  const auto run = Pack({{2100}, {2205}, {kCycles, 100000}});
  EXPECT_EQ(run.group_control, 0x10000000);
  EXPECT_THAT(run.pm07_control, ElementsAre(0x01400000, 0x95c00000, 0x42c00000, 0, 0, 0, 0, 0));
  EXPECT_THAT(run.reset, ElementsAre(0, 0, 0xfffe795f, 0, 0, 0, 0, 0));
  EXPECT_EQ(run.pm_status, 0x20000000);
  EXPECT_EQ(run.pm_control, 0xc01c0000);
}

TEST(PackRunTest, SixteenBitsGiveEightCounters) {
  const auto run = Pack(Events(8, {2100, 10000}), Width::k16);
  EXPECT_EQ(run.pm_control, 0xc1fc0000);
  EXPECT_EQ(run.reset[7], 0xffff - 10000);
  EXPECT_THAT(Refused({{2100, 65536}}, Width::k16), HasSubstr("above 65535"));
}

TEST(PackRunTest, AnSpuEventGetsItsCountModeAndAddresses) {
  const auto run = Pack({{.signal = 4100, .count = 10000, .spe = 5, .mode = CountMode::kProblem}});
  EXPECT_EQ(run.pm_control, 0xe0120200 | 2 << 18);
  EXPECT_EQ(run.pm_interval, 0xfffffff5);
  EXPECT_THAT(run.routing(),
              ElementsAre(Route{41, 1, 5}, Route{43, 4, 5, 63}, Route{43, 8, 5, 63}));
}

TEST(PackRunTest, RefusalsNameTheRule) {
  EXPECT_THAT(Refused({{2100}, {2205}, {3200}}), HasSubstr("only two bus words"));
  EXPECT_THAT(Refused({{3500}, {65100}}), HasSubstr("group 35 (word 0), group 651 (word 0)"));
  EXPECT_THAT(Refused({{.signal = 2100, .word = 0}, {3500}}), HasSubstr("word 0 by its mask"));
  EXPECT_THAT(Refused({{4257}, {kCycles}}), HasSubstr("(4257) must run alone"));
  EXPECT_THAT(Refused({{2100}, {.signal = 2101, .mode = CountMode::kProblem}}),
              HasSubstr("one count mode"));
  EXPECT_THAT(Refused(Events(5, {2100})), HasSubstr("all 4 counters"));
  EXPECT_THAT(Refused({{.signal = 2100, .word = 2}}), HasSubstr("only use word 0 or 1"));
  EXPECT_THAT(Refused({{.signal = 2100, .spe = 1}}), HasSubstr("SPE 1"));
  EXPECT_THAT(Refused({{2150}}), HasSubstr("in no group"));
}

TEST(PackRunTest, SaysWhatIsNotSettled) {
  EXPECT_EQ(Caveats({{3200}, {5200}}), "D1D2");
  EXPECT_EQ(Caveats({{4359}}), "K3");
  EXPECT_EQ(Caveats({{2100}, {7109}}), "pair");
  EXPECT_EQ(Caveats({{4100, 10000}}), "");
}

TEST(PackRunTest, AllocatesNothing) {
  const Event events[] = {{2100}, {7109}, {kCycles}};
  const uint64_t before = AllocationsSoFar();
  EXPECT_TRUE(PackRun(events).ok());
  EXPECT_EQ(AllocationsSoFar(), before);
}

TEST(ExplainTest, FindsWhatLinuxReallyProgrammed) {
  auto run = Pack({{7109}, {7134}});
  run.pm07_control[1] = 0x09c00000;
  EXPECT_EQ(Explain(run)[1].event.value().signal, 7102);
  EXPECT_THAT(Explain(run)[1].problems, ElementsAre(HasSubstr("no signal is known")));
  run = Pack({{65764}});
  run.pm07_control[0] = 0x81c00000;
  EXPECT_THAT(Explain(run)[0].problems,
              ElementsAre("slot 1 reads word 0, to which nothing is routed"));
  run.pm07_control = {0, 0, 0, 0, 0x42c00000};
  EXPECT_THAT(Explain(run)[0].problems, ElementsAre(HasSubstr("does not split counter 0")));
}

TEST(ExplainTest, ReadsRoutes) {
  EXPECT_EQ(ToString(Must(ParseRoute("41/4/7"))), "41/0x4/7/0");
  for (const char* bad :
       {"21", "20/1", "21/0", "21/16", "21/1/1", "21/1/0/100", "21/x", "65557/1"}) {
    EXPECT_FALSE(ParseRoute(bad).ok()) << bad;
  }
}

}  // namespace
}  // namespace pmukit::cell
