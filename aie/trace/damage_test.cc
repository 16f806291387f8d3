// What a damaged buffer costs, and what is said of it.

#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/summary.h"
#include "pmukit/aie/trace/test_outputs.h"
#include "pmukit/aie/trace/test_traces.h"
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

TEST(DamageTest, OtherDataIsNoTrace) {
  EXPECT_THAT(RefusalOf(Words(64, 0x3f800000)),
              HasSubstr("t: byte offset 0 (0x0): this is no trace"));
  Words swapped = Encode({Start(0x12345), Pulse(4), Stop()}, {.tile = {1, 2}});
  for (uint32_t& word : swapped) word = __builtin_bswap32(word);
  EXPECT_THAT(RefusalOf(swapped), HasSubstr("reverse order"));
}

}  // namespace
}  // namespace pmukit::aie::trace::test
