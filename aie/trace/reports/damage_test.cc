// What a damaged buffer costs, and what is said of it.

#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/aie/trace/reports/test_outputs.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Four packets, whose stall goes on from each into the next.
Words LongStall(int column) {
  std::vector<Frame> frames = {Start(), Pulse(kLockStall)};
  frames.insert(frames.end(), 46, Repeat(1000));
  frames.push_back(Stop());
  return Encode(frames, {.tile = {column, 2}, .packet_id = column + 1});
}

TEST(DamageTest, AFlippedHeaderBitCostsNoOtherUnit) {
  const Words lone = Encode({Start(), Stop()}, {.tile = {6, 5}, .packet_id = 30});
  for (const size_t packet : {2, 3}) {  // The only one of its unit, and the second of column 0.
    for (int bit = 0; bit < 32; ++bit) {
      Words words = Interleave({LongStall(0), LongStall(3), lone});
      words[packet * Packet::kWords] ^= 1U << bit;
      const Summary summary = Summarize(OpenWords(words));
      EXPECT_THAT(summary.warnings,
                  ElementsAre(AllOf(HasSubstr(absl::StrCat("byte offset ", packet * 32)),
                                    HasSubstr("bad parity"))));
      // The first packet has 9 Repeats. Those after the loss repeat an unknown frame.
      EXPECT_EQ(summary.units[0].events[5].cycles, packet == 2 ? 46'001 : 9001) << bit;
      EXPECT_EQ(summary.units[1].events[5].cycles, 46'001) << bit;
      EXPECT_EQ(summary.units[1].events[5].spans, 1) << bit;
    }
  }
}

TEST(DamageTest, ACutPacketMakesNoCyclesEvenWithZerosAfterIt) {
  for (const size_t size : {12, 2048}) {
    Words words = LongStall(0);
    words.resize(12);
    words.resize(size);
    const Summary summary = Summarize(OpenWords(words));
    EXPECT_THAT(summary.warnings,
                ElementsAre(HasSubstr("byte offset 32 (0x20): column 0, row 2, core: a cut packet"),
                            HasSubstr("no Stop")));
    EXPECT_EQ(summary.units[0].cycles, 9001);
  }
}

TEST(DamageTest, TextHasItsLineNamedAndManyFaultsAreCounted) {
  std::vector<Frame> frames(51, Unassigned(0xf8));
  frames.front() = Start();
  frames.push_back(Stop());
  const Summary summary =
      Summarize(Must(Trace::Open(Input::FromBytes("t", "A title\n" + ToText(Encode(frames))))));
  ASSERT_EQ(summary.warnings.size(), 21);
  EXPECT_THAT(summary.warnings.front(), testing::StartsWith("t:5: byte offset 12 "));
  EXPECT_EQ(summary.warnings.back(), "t: 30 more faults not shown");
}

// The timer of the restart gives the time again.
const std::vector<Frame> kDamaged = {Start(),
                                     Pulse(kLockStall, 9),
                                     Unassigned(0xf8),
                                     Pulse(kLockStall, 19),
                                     Restart(1000),
                                     Pulse(kLockStall, 5),
                                     Stop()};

TEST(DamageTest, LaterTimesAreNotGivenAsKnown) {
  const Trace trace = OpenWords(Encode(kDamaged), WithDesign());
  EXPECT_THAT(SpansOf(trace), ElementsAre(Span{0, 5, 9, 1, true}, Span{0, 5, 29, 1, false},
                                          Span{0, 5, 1005, 1, true}));
  EXPECT_THAT(Exported(trace, ExportFormat::kCsv),
              testing::EndsWith(
                  "LOCK_STALL,9,1,0.009000,0.001000,,\n0,2,core,5,LOCK_STALL,,1,,0.001000,29,\n"
                  "0,2,core,5,LOCK_STALL,1005,1,1.005000,0.001000,,\n"));
  EXPECT_THAT(Exported(trace, ExportFormat::kPerfetto),
              AllOf(HasSubstr("LOCK_STALL, after damage: drawn too early"),
                    HasSubstr(R"({"earliest_start":29,)"),
                    testing::Not(HasSubstr(R"({"start":29,)")), HasSubstr(R"({"start":1005,)")));
  EXPECT_THAT(
      Exported(trace, ExportFormat::kMlirAie),
      AllOf(HasSubstr(R"(30, "ph": "B", "pid": 0, "tid": 5, "args": {"ts_is_too_early": true}})"),
            HasSubstr(R"(1006, "ph": "B", "pid": 0, "tid": 5, "args": {}})")));
  EXPECT_EQ(Summarize(trace).units[0].known_until, 10);
  EXPECT_FALSE(Summarize(trace).units[0].lacks_cycles);
}

TEST(DamageTest, ALengthThatLacksCyclesIsALowerBound) {
  const std::vector<Frame> cases[] = {
      {Start(), Pulse(1), Unassigned(0xf8), Pulse(2), Stop()},
      {Pulse(1), Pulse(2), Stop()},
      {Restart(700), Pulse(2), Stop()},
      {Start(), Pulse(1, 99), Restart(5), Pulse(2), Stop()},
      {Start(), Pulse(1), Sync(), Repeat(2), Pulse(2), Stop()},
      {Start(), Stop(), Pulse(1), Stop(), Start(900), Pulse(2), Stop()}};
  for (const std::vector<Frame>& frames : cases) {
    const Trace trace = OpenWords(Encode(frames));
    EXPECT_FALSE(SpansOf(trace).back().start_is_known) << &frames - cases;
    EXPECT_THAT(DocumentOf(trace, ReportFormat::kText), HasSubstr("core: at least "));
    EXPECT_THAT(DocumentOf(trace, ReportFormat::kJson),
                HasSubstr(R"("cycles_are_lower_bound": true)"));
  }
}

TEST(DamageTest, OtherDataIsNoTrace) {
  EXPECT_THAT(RefusalOf(Words(64, 0x3f800000)),
              HasSubstr("t: byte offset 0 (0x0): this is no trace"));
  Words swapped = Encode({Start(0x12345), Pulse(4), Stop()}, {.tile = {1, 2}});
  for (uint32_t& word : swapped) word = __builtin_bswap32(word);
  EXPECT_THAT(RefusalOf(swapped), HasSubstr("reverse order"));
}

}  // namespace
}  // namespace pmukit::aie::trace::test
