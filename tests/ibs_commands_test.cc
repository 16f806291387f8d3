#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/synthetic.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

TEST(IbsDumpTest, TheExampleIsWhatTheWriterMakes) {
  EXPECT_EQ(Out("make_capture 400 | cmp - examples/synthetic-zen4.data && echo same"), "same\n");
}

TEST(IbsDumpTest, StandardInputIsTheSameAsAFile) {
  for (const std::string container : {"", "pipe", "zstd", "pipe zstd2"}) {
    const std::string expected = Out("make_capture 9000 " + container + " >a; pmukit ibs dump a");
    EXPECT_EQ(Out("pmukit ibs dump a | grep -c PERF_RECORD_SAMPLE"), "9000\n");
    EXPECT_TRUE(Out("pmukit ibs dump - <a") == expected) << container;
    EXPECT_TRUE(Out("cat a | pmukit ibs dump - --jobs 3") == expected) << container;
  }
}

TEST(IbsDumpTest, ALivePipeShowsFinishedRoundsAtOnceAndTheRestAfterCtrlC) {
  WriteTestFile("a", Synthesize({.samples = 300, .round_size = 100}).Bytes({.pipe_mode = true}));
  EXPECT_EQ(Out(R"(
    mkfifo in text
    env --default-signal=INT pmukit ibs dump - <in >text & exec 3>in 4<text
    cat a >&3
    for ((count = 0; count < 200;)); do
      read -r -t 30 -u 4 line || exit
      [[ $line != *PERF_RECORD* ]] || ((++count))
    done
    kill -INT $!; exec 3>&-
    grep -c PERF_RECORD <&4 && wait $!)"),
            "100\n");
}

TEST(IbsDumpTest, WarnsOfLostRecords) {
  CaptureWriter writer = Synthesize({.samples = 5});
  writer.AddRecord(PERF_RECORD_LOST, perfdata::test::Words({501, 5000}));
  WriteTestFile("a", writer.Bytes());
  EXPECT_THAT(Shell("pmukit ibs dump a").err,
              HasSubstr("warning: a: the kernel lost 5000 records"));
}

TEST(IbsDumpTest, TheDefaultWordingIs6Dot12) {
  EXPECT_THAT(Out("pmukit ibs dump examples/*-zen4.data"), HasSubstr("DataSrc 3=DRAM\n"));
  EXPECT_THAT(Out("pmukit ibs dump examples/*-zen4.data --perf-version 6.1"),
              HasSubstr("DataSrc 3=Data returned from DRAM\n"));
}

TEST(IbsDumpTest, ACutOffCopySucceedsWithWarnings) {
  const Outcome outcome = Shell("head -c 20000 examples/*-zen4.data >cut; pmukit ibs dump cut");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("L3MissOnly"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("pmukit: warning: cut: byte offset 20000"),
                                 HasSubstr("errata need --cpu")));
}

TEST(IbsInfoTest, JsonHasTheCountsAndEvents) {
  CaptureWriter writer(kZen5Machine);
  writer.attr(0).config1 = 256;
  writer.attr(1).freq = 1;
  writer.AddSample(Pmu::kOp, std::vector<uint64_t>(8), {.time = 1'000'000'000});
  writer.AddSample(Pmu::kOp, std::vector<uint64_t>(8), {.time = 3'500'000'000});
  writer.AddSample(Pmu::kFetch, std::vector<uint64_t>(4), {.time = 2'000'000'000});
  writer.AddRecord(PERF_RECORD_LOST, perfdata::test::Words({501, 7}));
  WriteTestFile("a", writer.Bytes());
  const json info = json::parse(Out("pmukit ibs info a --format json"));
  EXPECT_EQ(info["samples"], 3);
  EXPECT_EQ(info["op_samples"], 2);
  EXPECT_EQ(info["fetch_samples"], 1);
  EXPECT_EQ(info["lost"], 7);
  EXPECT_EQ(info["duration_s"], 2.5);
  EXPECT_EQ(info["generation"], "zen5");
  EXPECT_EQ(info["caps"], "0x00081bff");
  EXPECT_EQ(info["capabilities"].back(), "OpDtlbPgSize");
  EXPECT_EQ(info["events"][0], json::parse(R"({"name": "ibs_op//", "pmu": "ibs_op", "type": 11,
      "config": "0x0000000000000000", "options": ["ldlat=256"], "period": 100000,
      "frequency_hz": null, "raw": true, "samples": 2})"));
  EXPECT_EQ(info["events"][1]["frequency_hz"], 100000);
}

TEST(IbsInfoTest, TextFromTheCaptureStaysText) {
  CaptureWriter writer(kZen4Machine);
  writer.SetFeature(8, perfdata::test::SizedText("=1+1\x1b[2J\xff"));
  WriteTestFile("a", writer.Bytes());
  EXPECT_THAT(Out("pmukit ibs info a"), HasSubstr("=1+1\\x1b[2J"));
  EXPECT_THAT(Out("pmukit ibs info a --format csv"), HasSubstr("\n'=1+1"));
  EXPECT_EQ(json::parse(Out("pmukit ibs info a --format json"))["cpu"], "=1+1\x1b[2J\uFFFD");
}

TEST(IbsConfigTest, JsonHasTheRegisterTheAttrAndTheCommand) {
  const json config = json::parse(Out(
      "pmukit ibs config fetch --cpu ZEN4 --period 0x200007 --rand_en --l3missonly --format json"));
  EXPECT_EQ(config["period"], 0x200000);
  EXPECT_EQ(config["control"], "0x0a0100000000ffff");
  EXPECT_EQ(config["attr"]["config"], "0x0a00000000000000");
  EXPECT_EQ(config["attr"]["sample_period"], 0x200000);
  EXPECT_EQ(
      config["command"],
      "perf record -a -e ibs_fetch/rand_en=1,l3missonly=1/ -c 2097152 --raw-samples -- sleep 10");
  EXPECT_THAT(config["notes"].dump(), AllOf(HasSubstr("rounded down from 2097159"),
                                            HasSubstr("at most 1048560"), HasSubstr("skews")));
}

TEST(IbsConfigTest, ExcludesWhatIsNamed) {
  for (const std::string place : {"user", "kernel"}) {
    const json config =
        json::parse(Out("pmukit ibs config --cpu zen6 -c 1600 --format json --exclude " + place));
    EXPECT_EQ(config["attr"]["exclude_user"], place == "user");
    EXPECT_EQ(config["attr"]["exclude_kernel"], place == "kernel");
  }
}

TEST(IbsConfigTest, CsvGivesItsNotesAsWarnings) {
  const auto outcome = Shell("pmukit ibs config --cpu zen4 --period 100007 --format csv");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr(",100000,"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("warning"), HasSubstr("rounded down from 100007")));
}

}  // namespace
}  // namespace pmukit::ibs::test
