// Against a real perf, on the project's own captures and on real recordings of a software clock.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/synthetic.h"
#include "pmukit/tests/perf_peer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::Compression;
using testing::HasSubstr;

TEST(IbsPerfTest, DumpEqualsPerfOnEveryGeneration) {
  for (const Machine& machine : {Machine{"AuthenticAMD,21,2,0", 0x3ff}, kZen2Machine, kZen3Machine,
                                 Machine{"AuthenticAMD,25,33,0", 0x3ff}, kZen4Machine, kZen5Machine,
                                 kZen6Machine, Machine{"AuthenticAMD,27,0,0", kZen6Machine.caps}}) {
    SCOPED_TRACE(machine.cpu_id);
    ExpectDumpEqualsPerf(WriteTestFile("a", Synthesize({machine, 3000, 1, true, 700}).Bytes()));
  }
}

TEST(IbsPerfTest, DumpEqualsPerfOnTheExampleAndOnCompressedCaptures) {
  ExpectDumpEqualsPerf("examples/synthetic-zen4.data");
  const CaptureWriter writer = Synthesize({.samples = 3000, .round_size = 700});
  ExpectDumpEqualsPerf(WriteTestFile("a", writer.Bytes({false, Compression::kRecord81})));
}

TEST(IbsPerfTest, DumpEqualsPerfOnMixedEventsAndDisorderedTimes) {
  CaptureWriter writer(kZen4Machine);
  // Its samples have no IP, CPU or period, and its id is where the IBS events have theirs.
  writer
      .AddEvent("cpu-clock", PERF_TYPE_SOFTWARE,
                PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
                    PERF_SAMPLE_STREAM_ID,
                {9})
      .sample_period = 250;
  for (uint64_t i = 0; i < 2000; ++i) {
    const uint64_t time = i * 7919 % 613;
    if (i % 5 == 0) {
      writer.Add(perfdata::test::RecordBytes(PERF_RECORD_SAMPLE,
                                             perfdata::test::Words({~0ULL, time, i, 9, 9})));
    } else {
      writer.AddSample(Pmu::kFetch, {0x3000000000000, i, 0, 0}, {time});
    }
    if (i * i % 97 < 3) writer.EndRound();
  }
  ExpectDumpEqualsPerf(WriteTestFile("a", writer.Bytes()));
}

TEST(IbsPerfTest, RealRecordingsGivePerfsSamples) {
  for (const char* options : {"-o a", "-o a -g -d --sample-cpu -e task-clock",
                              "-o a -z --call-graph dwarf,512 -I", "-o - >a", "-z -o - >a"}) {
    SCOPED_TRACE(options);
    const Outcome recording =
        Shell(absl::StrCat("rm -f a; ", Perf(), " record -N -m 16 -c 200000 -e cpu-clock ", options,
                           " -- sh -c 'for i in 1 2 3; do head -c 30000000 /dev/zero | cksum "
                           ">/dev/null & done; wait'"));
    ASSERT_EQ(recording.status, 0) << recording.err;
    ExpectSamplesEqualPerf(TestPath("a"));
    ExpectTopologyEqualsPerf(TestPath("a"));
  }
}

TEST(IbsPerfTest, AReallyKilledRecordingIsRead) {
  const Outcome outcome =
      Shell(absl::StrCat(Perf(),
                         " record -N -m 4 -c 100000 -e cpu-clock -o a -- sh -c "
                         "'head -c 300000000 /dev/zero | md5sum; kill -9 $PPID' >/dev/null\n"
                         "pmukit ibs info a --format json"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("perf record was killed"));
  EXPECT_THAT(outcome.out, testing::ContainsRegex(R"("samples": [1-9][0-9]+,)"));
}

TEST(IbsPerfTest, ARealDirectoryCaptureIsReadByEitherName) {
  ASSERT_EQ(Shell(Perf() + " record -N --threads -e page-faults -c 1 -o a -- true").status, 0);
  const std::string samples = Shell(Perf() + " script -i a -F ip | wc -l").out;
  EXPECT_NE(samples, "0\n");
  for (const std::string path : {"a", "a/data"}) {
    EXPECT_EQ(Shell("pmukit ibs export " + path + " | tail -n +2 | wc -l").out, samples) << path;
  }
}

// perf reads a stand-in for the PMU's folder in sysfs, and shows the attr that it would open.
TEST(IbsPerfTest, PerfTakesTheCommandThatConfigPrints) {
  const std::string attr = Shell(absl::StrCat(R"(
    pmu=sys/bus/event_source/devices/ibs_op
    mkdir -p $pmu/format sys/devices/system/cpu
    echo 0 >sys/devices/system/cpu/online
    echo 40000 >$pmu/type
    echo config:19 >$pmu/format/cnt_ctl
    echo config:16 >$pmu/format/l3missonly
    echo config1:0-11 >$pmu/format/ldlat
    echo config2:0 >$pmu/format/swfilt
    line=$(pmukit ibs config --cpu zen5 -c 1000 --cnt-ctl --l3missonly --ldlat 256 --exclude kernel |
      sed -n 's/^Command *perf record//p')
    SYSFS_PATH=$PWD/sys )",
                                              Perf(), " record -vv $line 2>&1 | tr -s ' '"))
                               .out;
  for (const char* line : {" config 0x90000", "config1 } 0x100", "config2 } 0x1",
                           "sample_freq } 992", " exclude_kernel 1", "|RAW"}) {
    EXPECT_THAT(attr, HasSubstr(line));
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
