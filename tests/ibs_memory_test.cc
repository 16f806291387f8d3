// The commands under a cap of 128 MiB on all private memory, with inputs larger than that.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/synthetic.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

std::string Capped(const std::string& script) { return Out("ulimit -d 131072; " + script); }

TEST(IbsMemoryTest, MemoryDoesNotGrowWithTheSamples) {
  for (const bool mark_rounds : {true, false}) {
    const CaptureWriter writer = Synthesize({.samples = 2'000'000, .mark_rounds = mark_rounds});
    for (const bool pipe_mode : {true, false}) {
      WriteTestFile("a", writer.Bytes({pipe_mode}));
      EXPECT_EQ(
          Capped("pmukit ibs dump a -j2 -o /dev/null && cat a | pmukit ibs dump - -j2 >/dev/null"),
          "");
      EXPECT_THAT(Capped("cat a | pmukit ibs info - --format json"),
                  testing::HasSubstr(R"("samples": 2000000,)"));
    }
  }
}

TEST(IbsMemoryTest, HighlyCompressedDataIsNeverHeldWhole) {
  CaptureWriter writer(kZen4Machine);
  writer.AddSample(Pmu::kOp, std::vector<uint64_t>(8));
  const std::string filler(60000, 'x');
  for (uint64_t i = 0; i < 5000; ++i) {
    writer.AddRecord(PERF_RECORD_COMM, filler, {.time = 2000 + i});
  }
  WriteTestFile("a", writer.Bytes({.compression = perfdata::test::Compression::kRecord81}));
  EXPECT_EQ(Capped("pmukit ibs dump a -j2 | wc -l"), "1\n");
  EXPECT_THAT(Shell("ulimit -d 40000; pmukit ibs dump a -j2").err,
              testing::EndsWith(": out of memory\n"));
}

}  // namespace
}  // namespace pmukit::ibs::test
