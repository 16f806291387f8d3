// The sampler against real event-based branches. It runs as root in //tests:ebb_guest_test.

#include <execinfo.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ebb/catalog.h"
#include "pmukit/ebb/generic_events.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/perf_event.h"
#include "pmukit/ebb/plan.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/runtime/hardware.h"
#include "pmukit/ebb/runtime/kernel_group.h"
#include "pmukit/ebb/runtime/probe.h"
#include "pmukit/ebb/runtime/profiler.h"
#include "pmukit/ebb/runtime/test_workloads.h"
#include "pmukit/ebb/test_events.h"

namespace pmukit::ebb {
namespace {

using testing::HasSubstr;
using Counters = std::vector<Counter>;

constexpr uint64_t kMillion = 1'000'000;
constexpr Event kCycles = {0x1e};
constexpr Period kPeriod = Period(100'000);

Sampler Started(const Handler& handler, Period period = kPeriod) {
  Sampler sampler = Must(Sampler::Open(Counters{{kCycles, period}}));
  Must(sampler.Start(handler));
  return sampler;
}

uint64_t BranchesIn(uint64_t instructions, Period period = kPeriod) {
  uint64_t branches = 0;
  const Sampler sampler = Started({CountOverflow, &branches}, period);
  SpinHere(instructions);
  return branches;
}

bool IsInSpinHere(uint64_t address) {
  return address >= reinterpret_cast<uint64_t>(SpinHere) &&
         address < reinterpret_cast<uint64_t>(SpinThere);
}

// The wait status of a child that exits with whether `work` failed.
int InChild(auto work) {
  const pid_t child = fork();
  if (child == 0) _exit(work() ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

int OpenEvent(perf_event_attr attr, pid_t pid, int cpu, int leader) {
  return static_cast<int>(syscall(SYS_perf_event_open, &attr, pid, cpu, leader, 0));
}

int OpenSystemWidePinnedEvent() {
  perf_event_attr attr = ToAttr({0x1001e}, true);
  attr.disabled = 0;
  return OpenEvent(attr, -1, 0, -1);
}

TEST(SamplerTest, BranchesOncePerPeriod) {
  EXPECT_NEAR(BranchesIn(20 * kMillion), 200, 2);
  EXPECT_NEAR(BranchesIn(20 * kMillion + 500'000, Period(kMillion)), 20, 0);
}

TEST(SamplerTest, ReloadsOnlyWhatOverflowed) {
  Sampler sampler = Must(Sampler::Open(Counters{{kCycles, Period(700'000)},
                                                {{0x1001e}, kPeriod},
                                                {{0x600f4}, Period(1'900'000)},
                                                {{0x500fa}}}));
  EXPECT_EQ(sampler.pmc(0), 2);
  uint64_t overflows[7] = {};
  const auto count = [](Overflow overflow, void* context) {
    for (int pmc = 1; pmc <= 6; ++pmc) {
      static_cast<uint64_t*>(context)[pmc] += overflow.counters >> pmc & 1;
    }
  };
  Must(sampler.Start({count, overflows}));
  SpinHere(20 * kMillion);
  ASSERT_TRUE(sampler.Stop());
  EXPECT_NEAR(overflows[1], 200, 2);
  EXPECT_THAT(overflows, testing::ElementsAre(0, testing::_, 28, 0, 0, 0, 10));
  for (const int pmc : {1, 2, 5, 6}) {
    EXPECT_NEAR(sampler.Count(pmc).value(), 20 * kMillion, 200'000);
  }
  EXPECT_EQ(sampler.Count(3), std::nullopt);
}

TEST(SamplerTest, SamplesOnAnAlternativeCode) {
  uint64_t branches = 0;
  Sampler sampler = Must(Sampler::Open(
      Counters{{kCycles, kPeriod}, {{0x2}}, {{0x100fc}}, {{0x200fa}}, {{0x300fc}}, {{0x400f6}}}));
  EXPECT_EQ(sampler.pmc(0), 6);
  EXPECT_EQ(sampler.pmc(1), 5);
  Must(sampler.Start({CountOverflow, &branches}));
  SpinHere(20 * kMillion);
  ASSERT_TRUE(sampler.Stop());
  EXPECT_NEAR(branches, 200, 2);
  EXPECT_NEAR(sampler.Count(5).value(), 20 * kMillion, 200'000);
}

TEST(SamplerTest, ACounterWithoutAPeriodWrapsQuietly) {
  uint64_t branches = 0;
  Sampler sampler = Must(Sampler::Open(Counters{{kCycles}}));
  Must(sampler.Start({CountOverflow, &branches}));
  internal::WritePmc(1, 0x80000000 - kMillion);
  SpinHere(2 * kMillion);
  EXPECT_NEAR(sampler.Count(1).value(), 0x80000000 + kMillion, 100'000);
  EXPECT_LT(internal::ReadPmc(1), 2 * kMillion);
  EXPECT_EQ(branches, 0);
}

TEST(SamplerTest, TheUnusedOneOfTheFixedCountersIsReloadedToo) {
  uint64_t branches = 0;
  Sampler sampler = Must(Sampler::Open(Counters{{kCycles, kPeriod}, {{0x500fa}}}));
  Must(sampler.Start({CountOverflow, &branches}));
  internal::WritePmc(6, 0x80000000 - 1'050'000);
  SpinHere(20 * kMillion);
  EXPECT_NEAR(branches, 200, 2);
  EXPECT_LT(internal::ReadPmc(6), 20 * kMillion);
  EXPECT_EQ(sampler.Count(6), std::nullopt);
}

TEST(SamplerTest, PausesResumesStopsAndStartsAgain) {
  uint64_t branches = 0;
  Sampler sampler = Started({CountOverflow, &branches});
  for (int turn = 0; turn < 50; ++turn) {
    SpinHere(400'000);
    ASSERT_TRUE(sampler.Pause());
    SpinHere(400'000);
    ASSERT_TRUE(sampler.Resume());
  }
  ASSERT_TRUE(sampler.Stop());
  SpinHere(kMillion);
  EXPECT_NEAR(branches, 200, 3);
  EXPECT_FALSE(sampler.Resume());
  branches = 0;
  Must(sampler.Start(sampler.handler()));
  SpinHere(1'050'000);
  EXPECT_EQ(branches, 10);
}

TEST(SamplerTest, AnOverflowDuringAPauseIsNotLost) {
  uint64_t branches = 0;
  Sampler sampler = Started({CountOverflow, &branches});
  ASSERT_TRUE(sampler.Pause());
  internal::WritePmc(1, 0x80000001);
  ASSERT_TRUE(sampler.Resume());
  SpinHere(1'050'000);
  EXPECT_EQ(branches, 11);
}

TEST(SamplerTest, ACallbackCanChangeThePeriodAndPause) {
  Sampler sampler = Must(Sampler::Open(Counters{{kCycles, kPeriod}}));
  const auto steer = [](Overflow, void* context) {
    Sampler& self = *static_cast<Sampler*>(context);
    self.Count(1) < kMillion ? self.SetPeriod(1, Period(2 * kMillion)) : self.Pause();
  };
  Must(sampler.Start({steer, &sampler}));
  SpinHere(10 * kMillion);
  EXPECT_NEAR(sampler.Count(1).value(), 2'100'000, 30'000);
}

TEST(SamplerTest, RefusesWhatCannotWork) {
  EXPECT_THAT(ErrorOf(Sampler::Open(Counters(6, {kCycles}))), HasSubstr("no free counter"));
  EXPECT_THAT(ErrorOf(Sampler::Open(Counters{{kCycles, Period(10)}})), HasSubstr("below 1000"));
  EXPECT_THAT(ErrorOf(Sampler::Open({})), HasSubstr("needs an event"));
  Sampler sampler = Must(Sampler::Open(Counters{{kCycles}}));
  EXPECT_THAT(ErrorOf(sampler.Start({})), HasSubstr("no callback"));
  EXPECT_THAT(ErrorOf(Sampler::Open(Counters{{kCycles}})), HasSubstr("already has"));
  EXPECT_FALSE(sampler.TakeBranchHistory());
  std::thread([&] { EXPECT_FALSE(sampler.Pause()); }).join();
}

TEST(ProfilerTest, AttributesThreeToOne) {
  Profiler profiler = Must(Profiler::Start(kCycles, kPeriod));
  SpinHere(15 * kMillion);
  SpinThere(5 * kMillion);
  profiler.sampler().Stop();
  const std::vector<uint64_t> addresses = profiler.TakeAddresses();
  EXPECT_NEAR(std::ranges::count_if(addresses, IsInSpinHere), 150, 2);
  EXPECT_NEAR(std::ranges::count_if(addresses,
                                    [](uint64_t address) {
                                      return address >= reinterpret_cast<uint64_t>(SpinThere) &&
                                             address < reinterpret_cast<uint64_t>(SpinEnd);
                                    }),
              50, 1);
}

TEST(ProfilerTest, CountsDrops) {
  Profiler profiler = Must(Profiler::Start(kCycles, kPeriod, 8));
  SpinHere(2'050'000);
  profiler.sampler().Stop();
  EXPECT_EQ(profiler.TakeAddresses().size(), 8);
  EXPECT_EQ(profiler.dropped(), 12);
}

TEST(ProcessTest, ThreadsKeepTheirOwnPeriods) {
  std::vector<std::jthread> threads;
  for (uint64_t n = 1; n <= 4; ++n) {
    threads.emplace_back([n] {
      EXPECT_NEAR(BranchesIn(60 * kMillion, *Period::Of(n * 100'000)), 600.0 / n, 6.0 / n + 1);
    });
  }
}

TEST(ProcessTest, AForkedChildLeavesItsParentSampling) {
  uint64_t branches = 0;
  std::optional<Sampler> sampler = Started({CountOverflow, &branches});
  EXPECT_EQ(InChild([&] {
              const uint64_t before = branches;
              SpinHere(kMillion);
              const bool inert = branches == before && !sampler->Pause() && !sampler->Count(1);
              const bool own_works = BranchesIn(1'050'000) == 10;
              sampler.reset();
              return inert && own_works;
            }),
            0);
  branches = 0;
  SpinHere(20 * kMillion);
  EXPECT_NEAR(branches, 200, 2);
}

TEST(ProcessTest, ExecIsSafeThoughAChildHoldsTheEvents) {
  EXPECT_EQ(InChild([] {
              uint64_t branches = 0;
              Sampler sampler = Started({CountOverflow, &branches});
              if (fork() == 0) _exit(static_cast<int>(sleep(5)));
              SpinHere(kMillion);
              // QEMU counts the kernel's time too, and would hold an overflow during exec for the
              // new program. This one falls after exec, in that program's loop.
              sampler.SetPeriod(1, Period(30 * kMillion));
              close(STDOUT_FILENO);
              execl("/proc/self/exe", "guest_test", "--gtest_filter=*OncePerPeriod", nullptr);
              return false;
            }),
            0);
}

TEST(ProcessTest, BranchesArriveInSignalHandlers) {
  uint64_t branches = 0;
  const Sampler sampler = Started({CountAndOverwrite, &branches});
  std::signal(SIGUSR1, [](int) { SpinHere(10 * kMillion); });
  std::raise(SIGUSR1);
  SpinHere(10 * kMillion);
  EXPECT_NEAR(branches, 200, 2);
}

TEST(ProcessTest, SignalsArriveInCallbacks) {
  static volatile int signals = 0;
  std::signal(SIGUSR1, [](int) { signals = signals + 1; });
  const Sampler sampler = Started({[](Overflow, void*) { std::raise(SIGUSR1); }});
  SpinHere(20 * kMillion);
  EXPECT_NEAR(signals, 200, 2);
}

TEST(ProcessTest, ClosingWhileRunningLeavesBranchesOff) {
  BranchesIn(kMillion);
  SpinHere(kMillion);
  EXPECT_EQ(internal::ReadSpr<PMUKIT_SPR_BESCR>(), 0);
}

TEST(ProcessTest, ClosingOnAnotherThreadEndsTheCallbacks) {
  std::thread([] {
    uint64_t branches = 0;
    std::optional<Sampler> sampler = Started({CountOverflow, &branches});
    std::thread([&] { sampler.reset(); }).join();
    branches = 0;
    SpinHere(kMillion);
    EXPECT_EQ(branches, 0);
  }).join();
}

TEST(ProcessTest, AnEarlierGroupLeavesNoFreezeBit) {
  Must(Sampler::Open(Counters{{kCycles}}, {.user = true}));
  EXPECT_NEAR(BranchesIn(20 * kMillion), 200, 2);
}

TEST(ProcessTest, NoticesAPmuThatIsTaken) {
  int rival = OpenSystemWidePinnedEvent();
  ASSERT_GE(rival, 0);
  EXPECT_THAT(ErrorOf(Probe()), HasSubstr("holds the PMU"));
  close(rival);

  uint64_t branches = 0;
  Sampler sampler = Started({CountOverflow, &branches});
  rival = OpenSystemWidePinnedEvent();
  EXPECT_FALSE(sampler.Pause());
  close(rival);
  Must(sampler.Start(sampler.handler()));
  branches = 0;
  SpinHere(1'050'000);
  EXPECT_EQ(branches, 10);
}

TEST(ProcessTest, NamesPerfEventParanoid) {
  const auto as_user = [](int paranoid, const char* expected) {
    std::ofstream("/proc/sys/kernel/perf_event_paranoid") << paranoid;
    return InChild(
        [&] { return setuid(1000) == 0 && ErrorOf(Probe()).find(expected) != std::string::npos; });
  };
  EXPECT_EQ(as_user(3, "kernel.perf_event_paranoid to 2"), 0);
  EXPECT_EQ(as_user(2, "OK"), 0);
}

// Whether the integer state, and the rest, survive a callback that overwrites them.
std::pair<bool, bool> Survivors(Saves saves) {
  std::mt19937_64 random(1);
  IntegerState integers = {
      .gprs = {}, .lr = random(), .xer = 0xa0000015, .cr = 0x96a5c3e1, .red_zone = {}};
  VectorState vectors = {.vscr = {0x10001, 0}, .fpscr = 2, .unused = 0, .vsx = {}};
  for (uint64_t& word : integers.gprs) word = random();
  for (uint64_t& word : integers.red_zone) word = random();
  for (auto& vector : vectors.vsx) vector[0] = random(), vector[1] = random();
  IntegerState integers_after = integers;
  VectorState vectors_after = vectors;
  uint64_t branches = 0;
  Sampler sampler = Started({CountAndOverwrite, &branches, saves});
  const uint64_t loops = HoldState(&integers_after, &vectors_after, 1'025'000);
  sampler.Stop();
  EXPECT_EQ(branches, 20);
  return {loops == 1'025'000 && std::memcmp(&integers, &integers_after, sizeof(integers)) == 0,
          std::memcmp(&vectors, &vectors_after, sizeof(vectors)) == 0};
}

TEST(EntryTest, KeepsTheStateThatItPromises) {
  EXPECT_EQ(Survivors(Saves::kEverything), std::pair(true, true));
  EXPECT_EQ(Survivors(Saves::kIntegerState), std::pair(true, false));
}

TEST(EntryTest, KeepsErrno) {
  const Sampler sampler = Started({[](Overflow, void*) { close(-1); }});
  errno = EDOM;
  SpinHere(kMillion);
  EXPECT_EQ(errno, EDOM);
}

struct Stack {
  std::array<uint64_t, 8> unwound = {};
  size_t depth = 0;
  std::array<void*, 8> chained = {};
};

void RecordStack(Overflow /*overflow*/, void* context) {
  Stack& stack = *static_cast<Stack*>(context) = {};
  backtrace(stack.chained.data(), static_cast<int>(stack.chained.size()));
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* argument) {
        Stack& found = *static_cast<Stack*>(argument);
        found.unwound[found.depth++] = _Unwind_GetIP(frame);
        return found.depth < found.unwound.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &stack);
}

[[gnu::noinline]] uint64_t SpinAndReturnCaller() {
  SpinHere(1'500'000);
  return reinterpret_cast<uint64_t>(__builtin_return_address(0));
}

TEST(EntryTest, CanBeUnwoundThrough) {
  Stack stack;
  RecordStack({}, &stack);  // The first use loads libraries.
  Sampler sampler = Started({RecordStack, &stack}, Period(kMillion));
  const uint64_t caller = SpinAndReturnCaller();
  sampler.Stop();
  // The callback, the entry, SpinHere, SpinAndReturnCaller, and this test.
  EXPECT_TRUE(IsInSpinHere(stack.unwound[2]));
  EXPECT_EQ(stack.unwound[4], caller);
  EXPECT_TRUE(IsInSpinHere(reinterpret_cast<uint64_t>(stack.chained[2])));
  EXPECT_THAT(stack.chained, testing::Contains(reinterpret_cast<void*>(caller)));
}

TEST(KernelTest, AgreesWithPackGroup) {
  constexpr int kSprMmcra = 770;
  constexpr int kSprMmcr1 = 782;
  const Cpu cpu = Must(internal::ThisCpu());
  std::mt19937_64 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const std::vector<Event> events = RandomGroup(cpu, 1 + (random() % 6), random);
    std::vector<int> opened;
    std::string names;
    for (const Event& event : events) {
      names += " " + ToString(event);
      const int descriptor =
          OpenEvent(ToAttr(event, opened.empty()), 0, -1, opened.empty() ? -1 : opened[0]);
      if (descriptor < 0) break;
      opened.push_back(descriptor);
    }
    const Packed<Group, Refusal> group = PackGroup(cpu, events, kAllButUser);
    ASSERT_EQ(opened.size(), group.ok() ? events.size() : group.refusal().event) << names;
    if (group.ok()) {
      ++accepted;
      ASSERT_EQ(ioctl(opened[0], PERF_EVENT_IOC_ENABLE, 0), 0);
      ASSERT_EQ(internal::ReadSpr<kSprMmcr1>(), group->mmcr1) << names;
      ASSERT_EQ(internal::ReadSpr<kSprMmcra>(), group->mmcra) << names;
    }
    for (const int descriptor : opened) close(descriptor);
  }
  EXPECT_NEAR(accepted, 1000, 600);
}

bool KernelAccepts(std::span<const Event> events) {
  return internal::KernelGroup::Open(events, kAllButUser).ok();
}

// For ordinary events the kernel tries its alternative codes, so it says which lists are one group.
TEST(KernelTest, JoinsWhatThePlanJoinsAndAcceptsEachPlan) {
  const Cpu cpu = Must(internal::ThisCpu());
  std::mt19937 random(1);
  int joined_by_alternatives = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    Counters requests(2 + (random() % 5));
    std::vector<Event> ordinary;
    std::string names;
    for (Counter& request : requests) {
      // On POWER9, the plan would give an L2 or L3 event a companion, which the kernel does not.
      do {
        request.event.code = RandomClashingCode(random);
      } while (cpu == Cpu::kPower9 && internal::IsCacheEvent(request.event));
      ordinary.push_back(request.event);
      names += " " + ToString(request.event);
    }
    const Plan plan = Must(MakePlan(cpu, requests));
    ASSERT_EQ(plan.groups.size() == 1, KernelAccepts(ordinary)) << names;
    for (const PlannedGroup& group : plan.groups)
      ASSERT_TRUE(KernelAccepts(group.events())) << names;
    joined_by_alternatives += plan.groups.size() == 1 && !PackGroup(cpu, ordinary).ok();
  }
  EXPECT_GT(joined_by_alternatives, 20);
}

TEST(KernelTest, SwapsNoCodeOfAnEbbEvent) {
  EXPECT_TRUE(KernelAccepts(std::vector<Event>(2, {0x600f4})));
  EXPECT_FALSE(KernelAccepts(std::vector<Event>(2, {kEbb | 0x600f4})));
}

TEST(KernelTest, HasTheSameGenericEvents) {
  const Cpu cpu = Must(internal::ThisCpu());
  std::filesystem::create_directory("/sys");
  ASSERT_EQ(mount("sysfs", "/sys", "sysfs", 0, nullptr), 0);
  const Catalog catalog(cpu);
  int listed = 0;
  for (const auto& file :
       std::filesystem::directory_iterator("/sys/bus/event_source/devices/cpu/events")) {
    const std::string name = file.path().filename();
    std::string setting;  // As in "event=0x400f6".
    std::ifstream(file.path()) >> setting;
    uint64_t code = std::stoull(setting.substr(setting.find('=') + 1), nullptr, 16);
    // These two have the same alternatives as ours, and start from the other one.
    if (cpu == Cpu::kPower10 && code == 0x600f4) code = 0x1e;
    if (cpu == Cpu::kPower10 && code == 0x500fa) code = 0x2;
    EXPECT_EQ(Must(catalog.ParseCounter(name)).event.code, code) << name;
    ++listed;
  }
  EXPECT_EQ(listed, std::ranges::count_if(internal::GenericEvents(),
                                          [&](const auto& event) { return event.code(cpu) != 0; }));
}

}  // namespace
}  // namespace pmukit::ebb
