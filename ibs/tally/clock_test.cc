// What a profile makes of synthetic samples of a clock, in a real program.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/mix.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

using pmukit::internal::Mix;

constexpr int kRax = 0;  // By perf's numbers.
constexpr int kRdi = 5;
constexpr uint64_t kHeap = 0x5600'0000'0000;

// Each function's first instruction is its access, and has this length.
constexpr uint64_t kLoadBytes = 4;
constexpr uint64_t kLockedBytes = 6;
constexpr std::string_view kSource = R"(
struct Pair { long a, b; };
struct Link { long key; Link* next; };
long Far(Pair* p) { return p->b; }
long Near(Link* p) { return (long)p->next; }
void Count(Pair* p) { __atomic_fetch_add(&p->b, 1, __ATOMIC_RELAXED); }
asm(".type Walk, @function; Walk: mov 8(%rax), %rax; ret; .size Walk, .-Walk");
)";

class ClockTest : public testing::Test {
 protected:
  static const BuiltProgram& program() {
    static const BuiltProgram& kProgram = *new BuiltProgram(kSource);
    return kProgram;
  }
  static uint64_t Anywhere(uint64_t i) { return kHeap + (Mix(Mix(i)) % (1 << 22) * 16); }

  void Add(uint64_t ip, std::map<int, uint64_t> registers, uint32_t thread = 0) {
    capture_.AddClockSample(ip, std::move(registers), {.time = time_ += 50'000, .cpu = thread});
  }
  // Three quarters of the time go to Far.
  void AddFarAndNear() {
    for (uint64_t i = 0; i < 4000; ++i) {
      Add(program().AddressOf(i % 4 != 0 ? "Far" : "Near") + kLoadBytes,
          {{kRdi, i % 4 != 0 ? Anywhere(i) : kHeap}});
    }
  }
  Analysis Analyse(Query query, Selection selection = {}) {
    selection.symbols = program().symbols();
    Analysis analysis({&query, 1}, std::move(selection));
    Capture capture = Open(capture_);
    Must(analysis.Add(capture));
    return analysis;
  }

  CaptureWriter capture_ = program().NewCapture();
  uint64_t time_ = 1000;
};

TEST_F(ClockTest, OnlyAddressesThatRangeFarAreWaitsForMemory) {
  capture_.AddClock();
  AddFarAndNear();
  for (const size_t jobs : {1, 3}) {
    const Analysis analysis =
        Analyse({View::kMemory, {Key::kMember, Key::kAddress}}, {.jobs = jobs});
    const ViewResult& result = analysis.results()[0];
    EXPECT_EQ(result.time_share(), 0.75);
    ASSERT_EQ(result.group_count(), 1);
    const Group& group = *result.Top(1)[0];
    EXPECT_EQ(*group.data().member, "b");
    EXPECT_EQ(group.site->address, program().AddressOf("Far"));
    EXPECT_EQ(result.TimeShareOf(group), 0.75);
    EXPECT_THAT(group.samples_by_level, testing::IsEmpty());
  }
}

TEST_F(ClockTest, AFilterOnCodeKeepsTheWholeRunAsTheMeasure) {
  capture_.AddClock();
  AddFarAndNear();
  const auto is_far = [](std::string_view name) { return name == "Far"; };
  EXPECT_EQ(Analyse({View::kMemory}, {.filter = {.symbol = is_far}}).results()[0].time_share(),
            0.75);
}

TEST_F(ClockTest, WithoutRegistersThereAreMembersButNoVerdict) {
  capture_.AddClock(/*with_registers=*/false);
  AddFarAndNear();
  EXPECT_EQ(Analyse({View::kMemory}).results()[0].time_share(), std::nullopt);
  const Analysis members = Analyse({View::kSamples, Key::kMember});
  EXPECT_EQ(*members.results()[0].Top(1)[0]->data().member, "b");
  const Analysis code = Analyse({View::kSamples, Key::kAddress});
  EXPECT_EQ(code.results()[0].Top(1)[0]->site->address, program().AddressOf("Far") + kLoadBytes);
}

TEST_F(ClockTest, AWalkIsJudgedByThePointersThatItLoads) {
  for (const bool is_far : {true, false}) {
    (capture_ = program().NewCapture()).AddClock();
    for (uint64_t i = 0; i < 100; ++i) {
      Add(program().AddressOf("Walk") + kLoadBytes,
          {{kRax, is_far ? Anywhere(i) : kHeap + (16 * i)}});
    }
    EXPECT_EQ(Analyse({View::kMemory}).results()[0].time_share(), is_far ? 1 : 0);
  }
}

TEST_F(ClockTest, ALineIsContendedOnlyIfThreadsWriteItAtOnce) {
  for (const uint32_t turn : {1, 100}) {
    (capture_ = program().NewCapture()).AddClock();
    for (uint32_t i = 0; i < 200; ++i) {
      const uint64_t thread = i / turn % 2;
      Add(program().AddressOf("Count") + kLockedBytes, {{kRdi, kHeap + (16 * thread)}}, thread);
    }
    const Analysis analysis = Analyse({View::kSharing});
    const std::vector<ContendedLine> lines = analysis.ContendedLines();
    EXPECT_EQ(analysis.results()[0].time_share(), turn == 1 ? 1 : 0);
    ASSERT_EQ(lines.size(), turn == 1 ? 1 : 0);
    if (lines.empty()) continue;
    EXPECT_EQ(lines[0].sharing, ContendedLine::Sharing::kFalse);
    EXPECT_EQ(*lines[0].accesses[0].data().member, "b");
  }
}

TEST_F(ClockTest, AParentAndItsChildContendOnlyForMemoryThatTheyShare) {
  constexpr uint32_t kParent = CaptureWriter::kPid;
  constexpr uint32_t kChild = kParent + 1;
  for (const bool is_shared : {true, false}) {
    (capture_ = program().NewCapture()).AddClock();
    capture_.AddMapping({kHeap, 4096, 0, is_shared ? "/dev/zero (deleted)" : "//anon", true}, {2});
    const uint64_t both = kChild | uint64_t{kParent} << 32;
    capture_.AddRecord(PERF_RECORD_FORK, perfdata::test::Words({both, both, 3}), {3});
    for (uint32_t i = 0; i < 200; ++i) {
      const uint32_t cpu = i % 2;
      capture_.AddClockSample(program().AddressOf("Count") + kLockedBytes,
                              {{kRdi, kHeap + (uint64_t{16} * cpu)}},
                              {.time = time_ += 50'000, .cpu = cpu, .pid = kParent + cpu});
    }
    Analysis analysis(kAdviceQueries, {.symbols = program().symbols()});
    Capture capture = Open(capture_);
    Must(analysis.Add(capture));
    const Advice advice = Must(AdviceFor(analysis));
    EXPECT_EQ(advice.time_share, is_shared ? 1 : 0);
    ASSERT_EQ(advice.findings.size(), is_shared ? 1 : 0);
    if (!is_shared) continue;
    EXPECT_THAT(advice.findings[0].evidence,
                testing::AllOf(testing::StartsWith("2 processes use one cache line"),
                               testing::HasSubstr("false sharing")));
  }
}

TEST_F(ClockTest, ALineIsContendedOnlyWhileThreadsShareIt) {
  capture_.AddClock();
  for (uint32_t i = 0; i < 1000; ++i) {
    const uint64_t thread = i < 900 ? 0 : i % 2;
    Add(program().AddressOf("Count") + kLockedBytes, {{kRdi, kHeap + (16 * thread)}}, thread);
  }
  EXPECT_NEAR(*Analyse({View::kMemory}).results()[0].time_share(), 0.1, 0.01);
}

TEST_F(ClockTest, CodeThatIsMissingIsNotTakenForCodeThatNeverWaits) {
  (capture_ = program().NewCapture("/gone")).AddClock();
  AddFarAndNear();
  EXPECT_EQ(Analyse({View::kMemory}).results()[0].time_share(), std::nullopt);
}

TEST_F(ClockTest, BesideIbsTheClockTellsTimeAndIbsTheCause) {
  capture_.AddClock(/*with_registers=*/false);
  program().Add(capture_, {.function = "Far", .misses_l2 = true}, 5);
  program().Add(capture_, {.function = "Near", .latency = 0}, 50);
  AddFarAndNear();
  const Analysis memory = Analyse({View::kMemory, Key::kSymbol});
  const ViewResult& result = memory.results()[0];
  EXPECT_EQ(result.total().samples(), 55);
  EXPECT_EQ(result.time_share(), 0.75);
  EXPECT_EQ(result.TimeShareOf(*result.Top(2)[0]), 0.75);
  EXPECT_EQ(result.TimeShareOf(*result.Top(2)[1]), 0);
  EXPECT_THAT(memory.notes(), testing::IsEmpty());
  EXPECT_EQ(Analyse({View::kSamples}).results()[0].total().samples(), 4000);
}

}  // namespace
}  // namespace pmukit::ibs::test
