#include <map>
#include <set>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/cell/spu_interval.h"
#include "pmukit/cell/trace_file.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::cell {
namespace {

using testing::HasSubstr;
using Bar = PcHistogram::Bar;

static_assert(SpuIntervalFor(100000).cycles == 102400);

TEST(SpuIntervalTest, RoundsUpToOneOf303) {
  for (const auto& [count, cycles] : std::map<uint64_t, uint32_t>{{1, 65536},
                                                                  {65535, 65536},
                                                                  {65536, 69632},
                                                                  {589824, 622592},
                                                                  {4784127, 4784128},
                                                                  {16580607, 16580608},
                                                                  {16580608, 16777214},
                                                                  {UINT64_MAX, 16777214}}) {
    EXPECT_EQ(SpuIntervalFor(count).cycles, cycles);
  }
  int intervals = 1;
  for (uint32_t cycles = SpuIntervalFor(0).cycles; cycles < 16777214;
       cycles = SpuIntervalFor(cycles).cycles) {
    ++intervals;
  }
  EXPECT_EQ(intervals, 303);
}

TEST(SpuIntervalTest, TheRegisterEndsAfterThatManySteps) {
  for (const uint32_t count : {0, 100000, 1000000}) {
    uint32_t steps = 0;
    for (uint32_t s = SpuIntervalFor(count).lfsr; s != 0xffffff; ++steps) {
      s = s >> 1 | ((s >> 23 ^ s >> 22 ^ s >> 17 ^ s) & 1) << 23;
    }
    EXPECT_EQ(steps, SpuIntervalFor(count).cycles);
  }
}

absl::StatusOr<std::vector<Bar>> Read(std::string bytes,
                                      TraceEncoding encoding = TraceEncoding::kAuto,
                                      TraceMode mode = TraceMode::kCycles) {
  PcHistogram histogram(mode);
  const auto warnings = ReadTrace(Input::FromBytes("t", std::move(bytes)), encoding,
                                  [&](auto records) { histogram.Add(records); });
  if (!warnings.ok()) return warnings.status();
  return histogram.Bars();
}

TEST(SpuTraceTest, EveryFormGivesTheSame) {
  const std::vector<Bar> bars = {{0, 4, 1},  {1, 8, 1},  {2, 12, 1}, {3, 16, 1},
                                 {4, 20, 1}, {5, 24, 1}, {6, 28, 1}, {7, 0x3fffc, 1}};
  for (const char* text :
       {"0001000200030004000500060007ffff", "0x0001000200030004 0X000500060007FFFF\r\n",
        "0x1000200030004,0x500060007ffff",
        "\xef\xbb\xbfSPU trace, run 3\nfirst,second\n\n0001000200030004\n000500060007ffff # idle\n",
        "0001 0002 0003 0004 0005 0006 0007 ffff"}) {
    EXPECT_EQ(Must(Read(text)), bars) << text;
  }
  EXPECT_EQ(Must(Read({"\0\1\0\2\0\3\0\4\0\5\0\6\0\7\xff\xff", 16})), bars);
  EXPECT_EQ(Must(Read({"\4\0\3\0\2\0\1\0\xff\xff\7\0\6\0\5\0", 16}, TraceEncoding::kLittleEndian)),
            bars);
  EXPECT_EQ(Must(Read(std::string(16 * 3000, '\xff')))[7], (Bar{7, 0x3fffc, 3000}));
  EXPECT_EQ(Must(Read("0x1000200030004 0x0", TraceEncoding::kAuto, TraceMode::kEvent)),
            (std::vector<Bar>{{0, 12, 1}}));
}

TEST(SpuTraceTest, DamageHasItsPlace) {
  const std::string record = std::string(32, 'a') + "\n";
  EXPECT_THAT(ErrorOf(Read(record + record.substr(1))),
              HasSubstr("t:2: the line has 31 hex digits"));
  EXPECT_THAT(ErrorOf(Read(record + record.substr(16) + record)),
              HasSubstr("t:2: this record lacks"));
  EXPECT_THAT(ErrorOf(Read("z" + record.substr(1) + record)), HasSubstr("t:1: 'zaaa"));
  EXPECT_THAT(ErrorOf(Read(record + "the end")), HasSubstr("t:2: 'the' is no hex"));
  EXPECT_THAT(ErrorOf(Read("0x0100010001000100 0x020002000")), HasSubstr("t:1: a half has fewer"));
  EXPECT_THAT(ErrorOf(Read("\x1b[32m0x0100010001000100 0x0200020002000200\x1b[0m\r\n")),
              HasSubstr("t:1: '"));
  EXPECT_THAT(ErrorOf(Read("0x00010002 0x00030004")), HasSubstr("could be one half"));
  EXPECT_THAT(ErrorOf(Read("sixteen letters\n")), HasSubstr("t:1: this is no record"));
  EXPECT_THAT(ErrorOf(Read(std::string(20, '\0'))), HasSubstr("t: byte 16"));
  EXPECT_THAT(ErrorOf(Read({"\xff\xfe"
                            "0\0"
                            "0\0"
                            "0\0"
                            "1\0"
                            "0\0"
                            "0\0"
                            "0\0",
                            16})),
              HasSubstr("UTF-16"));
}

}  // namespace
}  // namespace pmukit::cell
