// Every family's commands, with large inputs and with little memory.

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/synthetic.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

// The most memory that a command had resident, mapped files included, in MiB.
int PeakOf(const std::string& command) {
  return std::stoi(Out(absl::StrCat("$root/tests/peak_memory ", command, " -o /dev/null"))) >> 10;
}

TEST(LoadTest, ALargeTextFileIsNotKeptInMemory) {
  Out(R"sh(repeat() { head -c 64M < <(yes "$1"); }
    repeat "$(printf '%032d%31s' 1 '')" >trace.txt
    (cat examples/*.asm; repeat "$(printf ';%1022s' '')") >code.asm
    pmukit aie ct examples/*.asm --metric-set 0:mm2s0.running -o s.ct
    (echo "if __name__ == '__main__':"; printf 'ts_0 = %d\n_0 = 1\n' 1 2
     tail -n +2 code.asm; echo 'sys.exit(0)') >result.py)sh");
  for (const char* command : {"pmukit cell spu-trace trace.txt", "pmukit aie ct code.asm",
                              "pmukit aie report --ct s.ct result.py"}) {
    EXPECT_LT(PeakOf(command), 40) << command;
  }
  Out("rm trace.txt code.asm result.py");
}

TEST(LoadTest, RoundsLargerThanTheSortMemoryAreNotKeptInMemory) {
  WriteTestFile("a", ibs::test::Synthesize({.samples = 750'000, .round_size = 250'000}).Bytes());
  EXPECT_LT(PeakOf("pmukit ibs dump a -j1 --sort-memory 8"), 60);
  EXPECT_LT(PeakOf("pmukit ibs report a -j1 --view samples --by cpu --sort-memory 8"), 60);
  Out("rm a");
}

TEST(LoadTest, ADirectoryOfManyCpusTakesTheMemoryOfOneFile) {
  constexpr int kCpus = 256;
  ibs::test::CaptureWriter whole(ibs::test::kZen4Machine);
  Out("mkdir d");
  for (uint32_t cpu = 0; cpu < kCpus; ++cpu) {
    ibs::test::CaptureWriter part(ibs::test::kZen4Machine);
    for (uint64_t time = 1 + cpu; time <= 3000 * kCpus; time += kCpus) {
      for (auto* writer : {&whole, &part}) {
        writer->AddSample(ibs::Pmu::kOp, {0x60000, 0x1000, 0, 0, 0, 0, 0, 0},
                          {.time = time, .cpu = cpu});
      }
    }
    WriteTestFile(absl::StrCat("d/data.", cpu), part.Data({}));
  }
  WriteTestFile("a", whole.Bytes());
  ibs::test::CaptureWriter header(ibs::test::kZen4Machine);
  header.SetFeature(24, ibs::perfdata::test::Words({1}));  // DIR_FORMAT
  WriteTestFile("d/data", header.Bytes());
  EXPECT_LT(PeakOf("pmukit ibs dump d -j1 --sort-memory 16"),
            PeakOf("pmukit ibs dump a -j1 --sort-memory 16") + 10);
  EXPECT_EQ(Out("ulimit -n 16; pmukit ibs dump d --sort-memory 1 | grep -c ^ibs_op_ctl"),
            "768000\n");
  Out("rm -r a d");
}

TEST(LoadTest, ContendedLinesAreNotKeptInMemory) {
  const auto peak_with = [](uint64_t lines, const std::string& options) {
    ibs::test::CaptureWriter writer(ibs::test::kZen4Machine);
    for (uint64_t n = 1; n <= lines; ++n) {
      writer.AddSample(ibs::Pmu::kOp, {0x60000, 0x1000, 0, 2, 0x160081, 64 * n, 0x9000, 0},
                       {.time = n});
      if (n % 1000 == 0) writer.EndRound();
    }
    WriteTestFile("a", writer.Bytes());
    return PeakOf("pmukit ibs report a -j1 --view sharing " + options);
  };
  for (const char* options : {"", "--format json"}) {
    EXPECT_LT(peak_with(300'000, options), peak_with(150'000, options) + 10) << options;
  }
}

TEST(LoadTest, AnyCapOnMemoryGivesTheResultOrAMessage) {
  WriteTestFile("packed", ibs::test::Synthesize({.samples = 3000})
                              .Bytes({.compression = ibs::perfdata::test::Compression::kRecord81}));
  Out(R"(mkdir out power9
    printf '[{"EventName": "A", "EventCode": "2", "Other": "%03000000d"}]' 0 >power9/a.json)");
  // It starts at the least cap under which the system can load the program.
  constexpr char kSweep[] = R"sh(sweep() {
      local cap status
      for ((cap = 2048; cap < 500000; cap += cap / 16)); do
        (ulimit -c 0 -v $cap; exec "$@" -o out/result) 2>err; status=$?
        if ((status == 0)); then rm out/result; ls -A out; return; fi
        if ((status == 1)) && grep -q 'out of memory' err; then started=1
        elif ((started)); then echo "$cap: $status: $(cat err)"; fi
      done
      echo never
    } 2>/dev/null; started=0; sweep )sh";
  for (const char* command :
       {"pmukit ibs dump packed -j2", "pmukit ibs report packed -j2 --format json",
        "pmukit ebb events 'a.*b' --catalog power9", "pmukit cell events",
        "pmukit aie ct examples/*.asm"}) {
    EXPECT_EQ(Out(absl::StrCat(kSweep, command)), "") << command;
  }
}

}  // namespace
}  // namespace pmukit
