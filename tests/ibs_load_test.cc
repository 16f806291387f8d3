// `ibs report` and `export` with many processes, binaries and captures, under caps on memory and
// CPU time.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::U32;
using perfdata::test::Words;
using testing::HasSubstr;

constexpr uint64_t kCode = 0x7f00'0000'0000;

std::string Capped(int mebibytes, const std::string& script) {
  const Outcome outcome =
      Shell(absl::StrCat("ulimit -t 60 -n 64 -d ", mebibytes << 10, "; ", script));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

void AddLoad(CaptureWriter& writer, uint64_t ip, const Moment& moment, uint64_t data = 0x5000) {
  writer.AddSample(Pmu::kOp, {0x60000, ip, 0, 0, 0x60001, data, 0x9000, 0}, moment);
  if (moment.time % 1000 < 5) writer.EndRound();
}

// A library of so many functions. Returns the offset of the first, f0.
uint64_t BuildLibrary(const std::string& name, int functions, const std::string& build_id) {
  std::string source;
  for (int i = 0; i < functions; ++i) absl::StrAppend(&source, "f", i, ": ret\n");
  WriteTestFile("l.s", source);
  return std::stoull(
      Out(absl::StrCat("gcc -shared -nostdlib -Wl,-z,noseparate-code,--build-id=", build_id,
                       " l.s -o ", name, " && nm ", name, " | grep ' f0$'")),
      nullptr, 16);
}

TEST(IbsLoadTest, ProcessesThatHaveExitedTakeNoMemory) {
  CaptureWriter writer(kZen4Machine);
  writer.AddName(CaptureWriter::kPid, "server", {1});
  for (uint64_t i = 0; i < 400; ++i) {
    writer.AddMapping({kCode + (i << 21), 1 << 20, 0, absl::StrCat("/gone/", i)}, {1});
  }
  for (uint32_t i = 0; i < 200'000; ++i) {
    const uint32_t pid = 10'000 + i;
    const Moment moment = {.time = 10 + (5 * uint64_t{i}), .pid = pid};
    const std::string task =
        U32(pid) + U32(CaptureWriter::kPid) + U32(pid) + U32(CaptureWriter::kPid) + Words({0});
    writer.AddRecord(PERF_RECORD_FORK, task, moment);
    writer.AddMapping({kCode - 4096, 4096, 0, "/gone/plugin"}, moment);
    AddLoad(writer, kCode, moment);
    writer.AddRecord(PERF_RECORD_EXIT, task, moment);
  }
  WriteTestFile("a", writer.Bytes());
  EXPECT_THAT(Capped(100, "pmukit ibs report a -j 2 --view samples --format csv"),
              HasSubstr("\n200000,1,0+0x0,/gone/0\n"));
}

TEST(IbsLoadTest, MoreBinariesThanAProcessMayMapAreAllNamed) {
  constexpr uint64_t kFiles = 70'000;
  const uint64_t f0 = BuildLibrary("l.so", 1, "none");
  const std::string library = ReadTestFile(TestPath("l.so"));
  Out("mkdir jit");
  CaptureWriter writer(kZen4Machine);
  for (uint64_t i = 0; i < 2 * kFiles; ++i) {
    const std::string name = absl::StrCat("jit/", i);
    if (i < kFiles) WriteTestFile(name, library);
    writer.AddMapping({kCode + (i << 12), 4096, 0, TestPath(name)}, {10 + i});
    AddLoad(writer, kCode + (i << 12) + f0, {10 + i});
  }
  WriteTestFile("a", writer.Bytes());
  EXPECT_EQ(
      Capped(400, "pmukit ibs report a -j 2 --symfs / --view samples --format csv | grep -c ,f0,"),
      "70000\n");
  Out("rm -r jit");
}

TEST(IbsLoadTest, MoreJitMapsThanAProcessMayOpenAreAllNamed) {
  CaptureWriter writer(kZen4Machine);
  for (uint32_t pid = 1; pid <= 200; ++pid) {
    WriteTestFile(absl::StrCat("perf-", pid, ".map"), "1000 100 hot\n");
    writer.AddMapping({0x1000, 4096, 0, "//anon"}, {.time = 1, .pid = pid});
    AddLoad(writer, 0x1000, {.time = 9, .pid = pid});
  }
  WriteTestFile("a", writer.Bytes());
  EXPECT_EQ(Capped(100, "pmukit ibs export a -j 2 | grep -c ,hot,"), "200\n");
}

TEST(IbsLoadTest, OneFileIsLoadedOnceForAllItsHostsCopiesAndCaptures) {
  const uint64_t f0 = BuildLibrary("l.so", 100'000, "sha1");
  std::string map;
  for (int i = 0; i < 100'000; ++i) absl::StrAppend(&map, absl::Hex(0x1000 + i), " 1 j", i, "\n");
  WriteTestFile("perf-4100.map", map);
  Out("for i in {0..39}; do cp l.so l$i.so; done");
  for (int i = 0; i < 40; ++i) {
    CaptureWriter writer(kZen4Machine);
    writer.SetFeature(3, perfdata::test::SizedText(absl::StrCat("node", i)));
    writer.AddMapping({kCode, 1 << 20, 0, TestPath(absl::StrCat("l", i, ".so"))}, {1});
    writer.AddMapping({0x1000, 1 << 20, 0, "//anon"}, {1});
    for (const uint64_t ip : {kCode + f0, uint64_t{0x1000}}) AddLoad(writer, ip, {9});
    WriteTestFile(absl::StrCat(i, ".data"), writer.Bytes());
  }
  EXPECT_EQ(Capped(80,
                   "pmukit ibs report *.data -j 2 --symfs / --view samples --format csv | "
                   "grep -cE '^1,.*,f0,|^40,.*,j0,'"),
            "41\n");
}

TEST(IbsLoadTest, APageOfAScanTakesNoMemoryForEachAddress) {
  CaptureWriter writer(kZen4Machine);
  for (uint64_t i = 0; i < 1'500'000; ++i) AddLoad(writer, kCode, {10 + i}, kCode + (64 * i));
  WriteTestFile("a", writer.Bytes());
  EXPECT_THAT(Capped(64, "pmukit ibs report a -j 2 --html page"), HasSubstr("1500000"));
}

TEST(IbsLoadTest, NoOutputIsHeldWhole) {
  WriteTestFile("perf-4100.map", absl::StrCat("1000 100000 ", std::string(4000, 'x'), "\n"));
  CaptureWriter writer(kZen4Machine, true);
  writer.AddMapping({0x1000, 1 << 20, 0, "//anon"}, {1});
  writer.AddMapping({kCode, 1 << 20, 0, "/gone"}, {1});
  for (uint64_t i = 0; i < 25'000; ++i) {
    AddLoad(writer, 0x1000 + i, {.time = 10 + i, .callers = {kCode + 1 + i}});
  }
  WriteTestFile("a", writer.Bytes());
  for (const char* command :
       {"export --format folded", "report --view samples --by address --format json",
        "report --view samples --by address --format csv",
        "report --view samples --by address --top 0"}) {
    EXPECT_GT(std::stoull(Capped(64, absl::StrCat("pmukit ibs ", command, " a -j 2 | wc -c"))),
              25'000 * 4000);
  }
}

TEST(IbsLoadTest, NoOutputReplacesABinaryOrAMapThatWasFound) {
  const uint64_t f0 = BuildLibrary("l.so", 1, "sha1");
  WriteTestFile("perf-4100.map", "1000 100 hot\n");
  CaptureWriter writer(kZen4Machine);
  writer.AddMapping({kCode, 4096, 0, TestPath("l.so")}, {1});
  writer.AddMapping({0x1000, 4096, 0, "//anon"}, {1});
  for (const uint64_t ip : {kCode + f0, uint64_t{0x1000}}) AddLoad(writer, ip, {9});
  WriteTestFile("a", writer.Bytes());
  const std::string before = Out("ln -s l.so link; cksum l.so perf-4100.map");
  for (const char* output : {"report -o l.so", "report --html link", "export -o perf-4100.map"}) {
    const Outcome outcome = Shell(absl::StrCat("pmukit ibs ", output, " a"));
    EXPECT_EQ(outcome.status, 2) << output;
    EXPECT_THAT(outcome.err, HasSubstr("is an input too"));
  }
  EXPECT_EQ(Out("cksum l.so perf-4100.map"), before);
}

}  // namespace
}  // namespace pmukit::ibs::test
