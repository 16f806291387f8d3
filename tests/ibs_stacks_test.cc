// Stacks, rates and filters on synthetic captures, with the right values from arithmetic.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using perfdata::test::U32;
using perfdata::test::Words;
using testing::HasSubstr;
using testing::Not;

constexpr uint64_t kMain = 0x1010, kLeaf = 0x1110, kOther = 0x1210, kCallee = 0x1310;
constexpr uint64_t kKernel = 0xffffffff81000110;
constexpr uint64_t kUser = PERF_CONTEXT_USER, kInKernel = PERF_CONTEXT_KERNEL;
constexpr uint64_t kLoad = 0x60001, kMiss = 0x100080;

class IbsStacksTest : public testing::Test {
 protected:
  IbsStacksTest() { Start(kZen4Machine); }

  void Start(const Machine& machine) {
    WriteTestFile("perf-4100.map",
                  "1000 100 main\n1100 100 leaf\n1200 100 other\n1300 100 callee\n");
    WriteTestFile(
        "kallsyms",
        "ffffffff81000100 T __call\nffffffff81000100 T syscall\nffffffff81000200 T _etext\n");
    writer_ = CaptureWriter(machine, true);
    writer_.AddName(CaptureWriter::kPid, "app", {1});
    writer_.AddMapping({0x1000, 0x1000, 0, "//anon"}, {1});
  }

  void Add(uint64_t ip, const Moment& moment = {}, uint64_t data3 = 0, uint64_t data2 = 0) {
    writer_.AddSample(Pmu::kOp, {0x60000, ip, 0, data2, data3, 0x5000, 0x9000, 0}, moment);
  }

  Outcome Run(const std::string& command) {
    WriteTestFile("a", writer_.Bytes());
    return Shell("pmukit ibs " + command + " a --kallsyms kallsyms");
  }
  Outcome Folded(const std::string& options = "") {
    return Run("export --format folded " + options);
  }
  json Report(const std::string& options) {
    return json::parse(Run("report --format json " + options).out);
  }
  // "SAMPLES:SYMBOL " for each group.
  std::string Groups(const std::string& options) {
    std::string text;
    for (const json report = Report("--view samples " + options);
         const json& group : report["groups"]) {
      absl::StrAppend(&text, group["samples"].dump(), ":", group["symbol"].get<std::string>(), " ");
    }
    return text;
  }

  CaptureWriter writer_{kZen4Machine};
};

TEST_F(IbsStacksTest, AreWeighedByPeriodUnlessThereIsButOne) {
  for (int i = 0; i < 3; ++i) Add(kLeaf, {.period = 20}, kLoad | kMiss | 7ULL << 32);
  EXPECT_EQ(Folded().out, "app;leaf 3\n");
  EXPECT_EQ(Folded("--weight latency").out, "app;leaf 21\n");
  Add(kMain, {.period = 940}, kLoad | kMiss | 1ULL << 32);
  EXPECT_EQ(Folded().out, "app;leaf 60\napp;main 940\n");
  EXPECT_EQ(Folded("--weight latency").out, "app;leaf 420\napp;main 940\n");
  EXPECT_EQ(Report("--view samples")["groups"][0]["share"], 0.94);
}

TEST_F(IbsStacksTest, AreOfOneEventAndSayWhich) {
  Add(kLeaf);
  writer_.AddSample(Pmu::kFetch, {0x7ULL << 48, kMain, 0, 0});
  EXPECT_EQ(Folded().out, "app;leaf 1\n");
  EXPECT_THAT(Folded().err, HasSubstr("event ibs_op// alone; --event picks another: ibs_fetch//"));
  EXPECT_EQ(Folded("--event fetch").out + Folded("--event fetch").err, "app;main 1\n");
}

TEST_F(IbsStacksTest, SkidInventsNoCaller) {
  Add(kLeaf, {.whole_chain = {kUser, kOther, kMain}});
  Add(kLeaf, {.whole_chain = {kUser, kCallee, kLeaf + 9, kMain}});
  Add(kLeaf, {.whole_chain = {kInKernel, kKernel, kUser, kLeaf + 1, kMain}});
  Add(kKernel, {.whole_chain = {kUser, kLeaf, kMain}});
  EXPECT_EQ(Folded().out, "app;main;leaf 3\napp;main;leaf;syscall 1\n");
}

TEST_F(IbsStacksTest, JunkFramesAreOneAndTheirShareIsTold) {
  for (uint64_t i = 0; i < 3; ++i) Add(kLeaf, {.callers = {0x9000 + i, 0x7000 - i}});
  Add(kLeaf, {.callers = {kMain}});
  EXPECT_EQ(Folded().out, "app;[unknown];leaf 3\napp;main;leaf 1\n");
  EXPECT_THAT(Folded().err, testing::ContainsRegex("3 of 4 stacks .75.0%.*frame pointers"));
}

TEST_F(IbsStacksTest, ADeferredChainJoinsItsSamplesEvenBatchesLater) {
  const auto deferring = [](uint64_t cookie) {
    return Moment{.time = 10,
                  .whole_chain = {kInKernel, kKernel, static_cast<uint64_t>(-640), cookie}};
  };
  for (const uint64_t cookie : {7, 7, 8}) Add(kKernel, deferring(cookie));
  for (int i = 0; i < 5000; ++i) Add(kOther, {20});
  writer_.AddRecord(22, Words({7, 2, kLeaf, kMain}), {30});
  EXPECT_EQ(Folded("-j 3").out, "app;main;leaf;syscall 2\napp;other 5000\napp;syscall 1\n");
}

TEST_F(IbsStacksTest, CallersChildrenAndTheStackFilter) {
  Add(kLeaf, {.callers = {kMain}}, kLoad | kMiss | 30ULL << 32);
  Add(kLeaf, {.callers = {kOther, kOther + 5, kMain}}, kLoad | kMiss | 90ULL << 32);
  Add(kOther, {.callers = {kMain}}, kLoad | kMiss | 40ULL << 32);
  Add(kMain);
  EXPECT_EQ(
      Report("--view memory --callers")["groups"][0]["callers"],
      json::parse(
          R"([{"symbol": "other", "binary": "/tmp/perf-4100.map", "samples": 1, "share": 0.75},
                            {"symbol": "main", "binary": "/tmp/perf-4100.map", "samples": 1, "share": 0.25}])"));
  EXPECT_THAT(Run("report --view memory --callers").out,
              testing::ContainsRegex("leaf\n +<- 75.0% other\n"));
  EXPECT_EQ(Groups("--children"), "4:main 2:leaf 2:other ");
  const json other = Report("--view memory --children")["groups"][1];
  EXPECT_EQ(other["latency_share"], 130.0 / 160);
  EXPECT_EQ(other["self_share"], 40.0 / 160);
  EXPECT_EQ(Report("--view memory --children --callers")["groups"][1]["callers"].size(), 1);
  EXPECT_EQ(Groups("--on-stack ^other$"), "1:leaf 1:other ");
  EXPECT_EQ(Run("report --children --by cpu").status, 2);
}

TEST_F(IbsStacksTest, AskingForCallersWithoutChainsGetsAWarning) {
  writer_ = CaptureWriter(kZen4Machine, false);
  Add(kLeaf);
  for (const char* command : {"report --callers", "report --children", "export --on-stack x"}) {
    EXPECT_THAT(Run(command).err, HasSubstr("no call chains")) << command;
  }
  EXPECT_THAT(Folded().err, Not(HasSubstr("no call chains")));
}

TEST_F(IbsStacksTest, FiltersAndSeveralKeys) {
  writer_.AddName(CaptureWriter::kPid + 1, "helper", {1});
  writer_.AddMapping({0x8000, 0x1000, 0, "//anon"}, {.time = 1, .pid = 9});
  WriteTestFile("perf-9.map", "8000 100 leaf\n");
  Add(kLeaf, {5'000'000'000});
  Add(kLeaf, {6'000'000'000, 1});
  Add(kKernel, {7'000'000'000});
  Add(0x8000, {.time = 8'000'000'000, .pid = 9});
  EXPECT_EQ(Groups("--kernel"), "1:syscall ");
  EXPECT_EQ(Groups("--symbol ^__call$"), "1:syscall ");
  EXPECT_EQ(Groups("--user --comm ^app$"), "2:leaf ");
  EXPECT_EQ(Groups("--comm helper"), "1:leaf ");
  EXPECT_EQ(Groups("--binary perf-9"), "1:leaf ");
  EXPECT_EQ(Groups("--time +0.5,+2"), "1:leaf 1:syscall ");
  EXPECT_EQ(Groups("--time +0.5,6.5"), "1:leaf ");
  EXPECT_EQ(Run("report --view samples --by symbol,cpu --user --format csv").out,
            "samples,share,symbol,binary,cpu\n1,0.333333333333333,leaf,/tmp/perf-4100.map,0\n"
            "1,0.333333333333333,leaf,/tmp/perf-4100.map,1\n1,0.333333333333333,leaf,/tmp/"
            "perf-9.map,0\n");
  EXPECT_THAT(Run("report --view samples").out, HasSubstr("perf-9.map"));
  EXPECT_THAT(Run("report --view samples --comm app").out, Not(HasSubstr("perf-4100.map")));
}

TEST_F(IbsStacksTest, BpfProgramsHaveTheirNames) {
  writer_.AddRecord(
      17, Words({0xffffffffc0000000}) + U32(0x100) + U32(1) + std::string("bpf_prog_1_ping", 16),
      {2});
  Add(0xffffffffc0000010);
  EXPECT_EQ(Groups(""), "1:bpf_prog_1_ping ");
}

TEST_F(IbsStacksTest, KilledFetchesAreNeitherHitsNorMisses) {
  writer_.AddSample(Pmu::kFetch, {0x1fULL << 48 | 100ULL << 32, kLeaf, 0x1000, 0});
  writer_.AddSample(Pmu::kFetch, {0x3ULL << 48, kLeaf, 0, 0});
  const json report = Report("--view fetch");
  EXPECT_EQ(report["groups"][0]["ic_miss_rate"], 1);
  EXPECT_EQ(report["groups"][0]["mean"], 100);
  EXPECT_THAT(report["notes"].dump(), HasSubstr("1 fetches were killed"));
}

TEST_F(IbsStacksTest, NotesTellOfHiddenAddressesAndPrefetches) {
  Start(kZen5Machine);
  Add(kLeaf, {}, 0x2000d);
  Add(kLeaf, {}, kLoad | kMiss | 1 << 21 | 50ULL << 32);
  EXPECT_THAT(Report("--view tlb")["notes"].dump(),
              HasSubstr("1 accesses have no physical address"));
  EXPECT_THAT(Report("--view memory")["notes"].dump(),
              HasSubstr("1 misses are software prefetches"));
}

TEST_F(IbsStacksTest, AHitmInTheOwnL3IsWeakEvidence) {
  Add(kLeaf, {}, kLoad | kMiss, 1);
  EXPECT_EQ(Report("--view sharing")["cache_lines"][0]["evidence"], "weak");
  EXPECT_THAT(Report("--view sharing")["notes"].dump(), HasSubstr("may not be shared"));
  Add(kLeaf, {}, kLoad | kMiss, 2);
  EXPECT_EQ(Report("--view sharing")["cache_lines"][0]["evidence"], "strong");
}

TEST_F(IbsStacksTest, NoOutputHasAControlCharacterOrABadByte) {
  const std::string odd = "x\x1b\x7f\xc2\x9b\xff";
  WriteTestFile("perf-4100.map", "1100 100 " + odd + "\n");
  writer_.AddName(CaptureWriter::kPid, odd, {2});
  writer_.AddMapping({0x8000, 0x1000, 0, "/" + odd}, {2});
  writer_.SetFeature(3, perfdata::test::SizedText(odd));
  Add(kLeaf, {.callers = {0x8010}});
  Add(0x8010);
  for (const char* command :
       {"report --by symbol,thread,binary --html /dev/stderr", "report --format json",
        "report --format csv", "export", "export --format jsonl", "export --format folded"}) {
    const Outcome outcome = Run(command);
    EXPECT_THAT(outcome.out, HasSubstr("x9b\xef\xbf\xbd")) << command;
    EXPECT_EQ((outcome.out + outcome.err).find_first_of("\x1b\x7f\x9b\xff"), std::string::npos)
        << command;
  }
}

TEST_F(IbsStacksTest, APackedCaptureGetsItsFormatAndRemedy) {
  Run("report");
  Out("gzip -k a; tar -cf a.tar a");
  EXPECT_THAT(Shell("pmukit ibs report a.gz").err,
              HasSubstr("packed with gzip, so unpack it first"));
  EXPECT_THAT(Shell("pmukit ibs report - < <(cat a.tar)").err, HasSubstr("tar -xf"));
}

TEST_F(IbsStacksTest, TheFaultyBuildIdsOfPerf6Dot12AreRead) {
  std::string table;
  for (const char* path : {"/other\0", "/bin/sh"}) {
    table +=
        perfdata::test::RecordBytes(0, U32(-1) + std::string(24, '\7') + std::string(path, 8), 2) +
        std::string(36, '\0');
  }
  writer_.SetFeature(2, table);
  writer_.AddMapping({0x8000, 0x1000, 0, "/bin/sh"}, {2});
  Add(0x8010);
  EXPECT_EQ(Run("report").err,
            absl::StrCat("pmukit: warning: no symbols for /bin/sh: its build id differs from "
                         "the recorded one, 0707070707070707070707070707070707070707 (1 sample); "
                         "give the build that ran with --symfs or --buildid-dir\n"));
}

}  // namespace
}  // namespace pmukit::ibs::test
