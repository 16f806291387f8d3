#include "pmukit/ibs/dump.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/perf_text.h"
#include "pmukit/ibs/testing/synthetic.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::Compression;
using perfdata::test::SizedText;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr uint64_t kOpValid = 0x60000;
constexpr uint64_t kFetchValid = 0x3000000000000;
constexpr uint64_t kBranch = 1ULL << 37;

struct Dumped {
  std::string text;
  std::string error;
  std::string warnings;
};

Dumped DumpOf(std::string bytes, const DumpOptions& options = {},
              std::optional<Generation> cpu = {}) {
  Capture capture(Must(perfdata::Reader::Open(Input::FromBytes("in", std::move(bytes)))), cpu);
  Dumped dumped;
  dumped.error = ErrorOf(Dump(capture, options, [&](std::string_view text) {
    dumped.text += text;
    return absl::OkStatus();
  }));
  dumped.warnings = absl::StrJoin(capture.warnings(), "\n");
  return dumped;
}

std::string TextOf(const Machine& machine, Pmu pmu, const std::vector<uint64_t>& registers,
                   PerfVersion version = PerfVersion::kLinux6Dot12) {
  CaptureWriter writer(machine);
  writer.AddSample(pmu, registers);
  return DumpOf(writer.Bytes(), {version}).text;
}

// Without the sample lines, whose offsets depend on the container.
std::string RegisterLines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    if (absl::StrContains(line, '\t')) absl::StrAppend(&lines, line, "\n");
  }
  return lines;
}

TEST(DumpTest, WritesAnOp) {
  // The records start after a header of 104 bytes, two ids and two entries of 144: at 0x198.
  EXPECT_EQ(
      TextOf(
          kZen4Machine, Pmu::kOp,
          {0x45'0006186a, 0x401000, 0x28'01f40003, 0x15, 0x7'0120'0d160085, 0xd0, 0xe0, 0x402000}),
      "ibs_op_ctl:\t000000450006186a MaxCnt    100000 L3MissOnly 0 En 1 Val 1 CntCtl 0=cycles "
      "CurCnt        69\n"
      "IbsOpRip:\t0000000000401000\n"
      "ibs_op_data:\t0000002801f40003 CompToRetCtr     3 TagToRetCtr   500 OpReturn 0 OpBrnTaken 1 "
      "OpBrnMisp 0 BrnRet 1  RipInvalid 0 BrnFuse 0 Microcode 0\n"
      "ibs_op_data2:\t0000000000000015 CacheHitSt 0=M-state RmtNode 1 DataSrc 5=Another CCX cache "
      "in a different NUMA node\n"
      "ibs_op_data3:\t000701200d160085 LdOp 1 StOp 0 DcL1TlbMiss 1 DcL2TlbMiss 0 DcL1TlbHit2M 0 "
      "DcL1TlbHit1G 0 DcL2TlbHit2M 0 DcMiss 1 DcMisAcc 0 DcWcMemAcc 0 DcUcMemAcc 0 DcLockedOp 0 "
      "DcMissNoMabAlloc 0 DcLinAddrValid 1 DcPhyAddrValid 1 DcL2TlbHit1G 0 L2Miss 1 SwPf 0 "
      "OpMemWidth  8 bytes OpDcMissOpenMemReqs  3 DcMissLat   288 TlbRefillLat     7\n"
      "IbsDCLinAd:\t00000000000000d0\n"
      "IbsDCPhysAd:\t00000000000000e0\n"
      "IbsBrTarget:\t0000000000402000\n"
      "0 1000 0x198 [0x80]: PERF_RECORD_SAMPLE(IP, 0x4002): 4100/4100: 0x401000 period: 100000 "
      "addr: 0\n");
}

TEST(DumpTest, WritesAFetchWithTheErrataOfZen3) {
  EXPECT_THAT(TextOf(kZen3Machine, Pmu::kFetch, {0x3f'000c'0010'0020, 0xa0, 0xb0, 5}),
              StartsWith("ibs_fetch_ctl:\t003f000c00100020 MaxCnt     512 Cnt     256 Lat    12 "
                         "En 1 Val 1 Comp 1 PhyAddrValid 1 L1TlbPgSz 16KB L1TlbMiss 0 L2TlbMiss 0 "
                         "RandEn 0 L2Miss 0\n"
                         "IbsFetchLinAd:\t00000000000000a0\n"
                         "IbsFetchPhysAd:\t00000000000000b0\n"
                         "ic_ibs_ext_ctl:\t0000000000000005 IbsItlbRefillLat   5\n0 1000"));
}

TEST(DumpTest, WordsDataSourcesByVersion) {
  const std::vector<uint64_t> op = {kOpValid, 1, 0, 3, 0, 0, 0, 0};
  EXPECT_THAT(TextOf(kZen4Machine, Pmu::kOp, op, PerfVersion::kLinux6Dot1),
              HasSubstr("DataSrc 3=Data returned from DRAM\n"));
  EXPECT_THAT(TextOf(kZen4Machine, Pmu::kOp, op), HasSubstr("DataSrc 3=DRAM\n"));
}

TEST(DumpTest, OnlyThe2026WordingKnowsZen5AndZen6) {
  const std::vector<uint64_t> op = {kOpValid | 0x88ULL << 56, 1, 0, 0x200, 0x60010, 1, 0, 0};
  EXPECT_THAT(
      TextOf(kZen6Machine, Pmu::kOp, op, PerfVersion::kYear2026),
      AllOf(HasSubstr(" LdLatThrsh  1 LdLatEn 1\n"), HasSubstr("200 RmtSocket 1 StrmSt 0 Rmt"),
            HasSubstr("DcL2TlbMiss 0 DcPageSize   2M DcMiss"), Not(HasSubstr("IbsDCPhysAd"))));
  EXPECT_THAT(
      TextOf(kZen6Machine, Pmu::kOp, op),
      AllOf(Not(HasSubstr("LdLat")), HasSubstr("DcL1TlbHit2M 1"), HasSubstr("IbsDCPhysAd")));
  EXPECT_THAT(TextOf(kZen6Machine, Pmu::kFetch, {kFetchValid, 1, 2, 3}, PerfVersion::kYear2026),
              HasSubstr("0 En 1 Val 1 Comp 0 PhyAddrValid 0 RandEn 0 L3MissOnly 0\n"
                        "IbsFetchLinAd:\t0000000000000001\n0 1000"));
}

TEST(DumpTest, LikePerfPrintsOnlyTheSampleLineWithoutEnOrVal) {
  EXPECT_THAT(TextOf(kZen4Machine, Pmu::kOp, {0x40000, 1, 0, 0, 0, 0, 0, 0}),
              StartsWith("0 1000 "));
}

TEST(DumpTest, PrintsNoRegisterThatThePayloadLacks) {
  EXPECT_THAT(TextOf(kZen2Machine, Pmu::kOp, {kOpValid, 1, kBranch, 0, 0, 0, 0}),
              AllOf(HasSubstr("ibs_op_data3"), Not(HasSubstr("IbsBrTarget"))));
  EXPECT_THAT(TextOf(kZen2Machine, Pmu::kFetch, {kFetchValid, 1, 2}),
              AllOf(HasSubstr("IbsFetchLinAd"), Not(HasSubstr("ic_ibs_ext_ctl"))));

  CaptureWriter writer(kZen4Machine);
  writer.AddSample(Pmu::kOp, {kOpValid, 1, 0});
  writer.AddSample(Pmu::kFetch, {kFetchValid, 1, 2, 3, 4});
  const Dumped dumped = DumpOf(writer.Bytes());
  EXPECT_THAT(dumped.text, StartsWith("0 1000 0x198 "));
  EXPECT_THAT(dumped.warnings, AllOf(HasSubstr("(0x198): an IBS sample has too few registers"),
                                     HasSubstr("(0x1f0): an IBS sample has more registers")));
}

TEST(DumpTest, ShowsOpData4) {
  EXPECT_THAT(
      TextOf({"AuthenticAMD,21,96,1", 0x7ff}, Pmu::kOp, {kOpValid, 1, kBranch, 0, 0, 0, 0, 2, 1}),
      HasSubstr("IbsBrTarget:\t0000000000000002\nibs_op_data4:\t0000000000000001 LdResync 1\n"));
}

TEST(DumpTest, DecodesWhatPerfDoesNot) {
  const CaptureWriter plain = Synthesize({.samples = 300, .random_bits = true});
  const std::string expected = RegisterLines(DumpOf(plain.Bytes()).text);
  ASSERT_THAT(expected, HasSubstr("Extension Memory"));

  CaptureWriter no_pmu_caps = plain;
  no_pmu_caps.RemoveFeature(31);
  CaptureWriter precise_cycles = plain;
  precise_cycles.attr(0).type = PERF_TYPE_HARDWARE;
  precise_cycles.attr(0).precise_ip = 1;
  CaptureWriter hygon = plain;
  hygon.SetFeature(9, SizedText("HygonGenuine,24,1,1"));
  for (const std::string& bytes :
       {plain.Bytes({.pipe_mode = true}), plain.Bytes({false, Compression::kRecord83, 999, 136}),
        no_pmu_caps.Bytes(), precise_cycles.Bytes(), hygon.Bytes()}) {
    const Dumped dumped = DumpOf(bytes);
    EXPECT_EQ(dumped.error + dumped.warnings, "OK");
    EXPECT_TRUE(RegisterLines(dumped.text) == expected);
  }
}

TEST(DumpTest, AKilledRecordingNeedsTheCpuForErrata) {
  const CaptureWriter writer = Synthesize({kZen3Machine, 300, 1, true});
  const Dumped guessed = DumpOf(writer.KilledBytes());
  EXPECT_THAT(guessed.warnings, AllOf(HasSubstr("killed"), HasSubstr("errata need --cpu")));
  EXPECT_TRUE(guessed.text == DumpOf(writer.Bytes(), {}, Generation::kZen2).text);

  const Dumped told = DumpOf(writer.KilledBytes(), {}, Generation::kZen3);
  EXPECT_THAT(told.warnings, Not(HasSubstr("--cpu")));
  EXPECT_TRUE(told.text == DumpOf(writer.Bytes()).text);
  EXPECT_FALSE(told.text == guessed.text);
}

TEST(DumpTest, WarnsOfACpuThatContradictsTheSamples) {
  EXPECT_THAT(DumpOf(Synthesize({kZen3Machine}).Bytes(), {}, Generation::kZen2).warnings,
              HasSubstr("its CPU id says zen3"));
  const Dumped dumped = DumpOf(Synthesize({}).KilledBytes(), {}, Generation::kZen2);
  EXPECT_THAT(dumped.text, Not(HasSubstr("L3MissOnly")));
  EXPECT_THAT(dumped.warnings, HasSubstr("caps word 0x00000bff is that of zen4"));
}

TEST(DumpTest, SaysHowToRecordIfThereIsNothingToDecode) {
  CaptureWriter other_pmu = Synthesize({});
  other_pmu.SetPmuNames({{10, "uncore"}, {11, "other"}});
  CaptureWriter other_shape(kZen4Machine);
  other_shape.attr(0).type = PERF_TYPE_HARDWARE;
  other_shape.attr(1).sample_type &= ~PERF_SAMPLE_RAW;
  other_shape.AddPayload(Pmu::kOp, std::string(4, '\0'));
  for (const CaptureWriter& writer : {other_pmu, other_shape, CaptureWriter(kZen4Machine)}) {
    const Dumped dumped = DumpOf(writer.Bytes());
    EXPECT_THAT(dumped.error, HasSubstr("perf record -a -e ibs_op// --raw-samples"));
    EXPECT_EQ(dumped.text, "");
  }
}

TEST(DumpTest, TheNumberOfJobsChangesNothing) {
  const std::string bytes =
      Synthesize({.samples = 30000, .round_size = 700}).Bytes({true, Compression::kRecord81});
  const std::string expected = DumpOf(bytes).text;
  for (const size_t jobs : {2, 5, 1000}) {
    EXPECT_TRUE(DumpOf(bytes, {.jobs = jobs}).text == expected);
  }
}

TEST(DumpTest, TheLongestSampleFitsItsRoom) {
  CaptureWriter writer({kZen6Machine.cpu_id, 0x1ffff});
  writer.AddSample(Pmu::kOp, {~0ULL, ~0ULL, ~(1ULL << 38), ~0xc2ULL, ~0ULL, 1, 1, 1, 1},
                   {~1ULL, ~0U});
  // Beyond this text, the offset, pid, tid, period and address can each be 20 characters at most.
  const size_t longest = DumpOf(writer.Bytes(), {PerfVersion::kYear2026}).text.size() + 100;
  EXPECT_GT(longest, 1000);
  EXPECT_LT(longest + 16, internal::kMostPerfTextPerSample);
}

}  // namespace
}  // namespace pmukit::ibs::test
