// What may and may not be added or compared: events, prefetches, and captures with gaps.
// The captures are synthetic.

#include <linux/perf_event.h>

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using perfdata::test::RecordBytes;
using perfdata::test::Words;
using testing::HasSubstr;

json Json(const std::string& arguments) {
  return json::parse(Shell("pmukit ibs " + arguments + " --format json").out);
}

int GateOf(const std::string& captures) {
  return Shell("pmukit ibs diff --fail-above 5 " + captures).status;
}

struct Loads {
  int count;
  uint64_t latency = 300;
  bool is_prefetch = false;
};

// One every 50 microseconds.
CaptureWriter With(Loads loads, CaptureWriter writer = CaptureWriter(kZen4Machine)) {
  const OpData3 data3 = *OpData3()
                             .WithFlag<"LdOp">(true)
                             .WithFlag<"DcMiss">(loads.latency != 0)
                             .WithFlag<"SwPf">(loads.is_prefetch)
                             .With<"DcMissLat">(loads.latency);
  for (uint64_t i = 1; std::cmp_less_equal(i, loads.count); ++i) {
    writer.AddSample(Pmu::kOp, {0x60000, 0x1000, 0, 0, data3.raw(), 0, 0, 0}, {.time = i * 50'000});
  }
  return writer;
}

void Save(const std::string& name, const perfdata::test::Writer& writer) {
  WriteTestFile(name, writer.Bytes());
}

TEST(IbsComparisonsTest, TwiceTheLatencyIsTwiceTheWaitWhetherCyclesOrOpsAreCounted) {
  for (const bool counts_ops : {false, true}) {
    CaptureWriter writer(kZen4Machine);
    if (counts_ops) writer.CountOps();
    Save("a", With({1000, 100}, writer));
    Save("b", With({counts_ops ? 1000 : 2000, 200}, writer));
    EXPECT_EQ(Json("diff a b")["total"]["change"], 1) << counts_ops;
  }
}

TEST(IbsComparisonsTest, NothingWaitsForAPrefetchButItsRowKeepsTheLatency) {
  Save("a", With({1000}));
  Save("b", With({.count = 1000, .is_prefetch = true}, With({1000, 0})));
  EXPECT_EQ(Json("diff a b")["total"]["change"], -1);
  EXPECT_EQ(Json("report b --view memory")["groups"][0]["latency_sum"], 0);
  EXPECT_EQ(Shell("pmukit ibs export b --format folded --weight latency").out, "");
  EXPECT_EQ(Shell("pmukit ibs export b --format jsonl | grep -c '\"dc_miss_lat\":300'").out,
            "1000\n");
}

TEST(IbsComparisonsTest, MissingSamplesAreNoChangeAndFailTheGate) {
  Save("whole", With({4000}));
  CaptureWriter lost = With({2000});
  lost.AddRecord(PERF_RECORD_LOST, Words({0, 2000}));
  Save("lost", lost);
  CaptureWriter throttled = With({2000});
  for (uint64_t start = 0; start < 100'000'000; start += 2'000'000) {
    throttled.AddRecord(PERF_RECORD_THROTTLE, Words({start, 1, 1}));
    throttled.AddRecord(PERF_RECORD_UNTHROTTLE, Words({start + 1'000'000, 1, 1}));
  }
  Save("throttled", throttled);
  WriteTestFile("killed", With({2000}).KilledBytes());
  Out("head -c 200000 whole >cut");
  for (const std::string other : {"lost", "throttled", "killed", "cut"}) {
    for (const std::string& pair : {"whole " + other, other + " whole"}) {
      const json diff = Json("diff " + pair);
      EXPECT_EQ(diff["total"]["significant"], false) << pair;
      EXPECT_EQ(diff["groups"][0]["significant"], false) << pair;
      EXPECT_EQ(diff["comparable"], false) << pair;
      EXPECT_EQ(GateOf(pair), 1) << pair;
    }
  }
  EXPECT_EQ(Json("info throttled")["throttles"], 50);
  EXPECT_THAT(Shell("pmukit ibs report throttled").err,
              HasSubstr("throttled the sampling 50 times"));
}

TEST(IbsComparisonsTest, AFewLostRecordsHideNoChange) {
  Save("a", With({4000}));
  CaptureWriter faster = With({2000});
  faster.AddRecord(PERF_RECORD_LOST, Words({0, 3}));
  Save("b", faster);
  EXPECT_EQ(Json("diff a b")["total"]["significant"], true);
  EXPECT_EQ(GateOf("a b"), 0);
}

TEST(IbsComparisonsTest, RepeatedRunsAreJudgedByTheirSpread) {
  for (const int count : {4000, 5000, 6000, 4600, 5600, 6600, 1000, 1100, 1200}) {
    Save(std::to_string(count), With({count}));
  }
  const json single = Json("diff 5000 5600");
  EXPECT_EQ(single["total"]["significant"], true);
  EXPECT_THAT(single["verdict"].get<std::string>(), HasSubstr("--before"));
  const std::string alike = "--before 4000 5000 6000 --after 4600 5600 6600";
  EXPECT_EQ(Json("diff " + alike)["total"]["significant"], false);
  EXPECT_EQ(Json("diff " + alike)["total"]["before"], 5000 * 1e5);
  EXPECT_EQ(GateOf(alike), 0);
  EXPECT_EQ(GateOf("--before 1000 1100 1200 --after 4600 5000 5600"), 1);
  for (const char* wrong :
       {"4000", "--before 4000", "4000 5000 --after 6000", "--before 4000 4000 --after 5000"}) {
    EXPECT_EQ(GateOf(wrong), 2) << wrong;
  }
}

// Each event's 100 samples have an address of their own.
perfdata::test::Writer SoftwareEvents(const std::vector<uint64_t>& configs) {
  perfdata::test::Writer writer;
  for (const uint64_t config : configs) {
    writer
        .AddEvent(config == 0 ? "cpu-clock" : "page-faults", PERF_TYPE_SOFTWARE,
                  PERF_SAMPLE_IP | PERF_SAMPLE_ID | PERF_SAMPLE_PERIOD, {config + 1})
        .config = config;
    for (int i = 0; i < 100; ++i) {
      writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({0x1000 + config, config + 1, 1 + config}),
                             PERF_RECORD_MISC_USER));
    }
  }
  return writer;
}

TEST(IbsComparisonsTest, AViewTakesOneEventAndNamesTheOthers) {
  Save("clock", SoftwareEvents({PERF_COUNT_SW_CPU_CLOCK}));
  Save("faults", SoftwareEvents({PERF_COUNT_SW_PAGE_FAULTS}));
  Save("both", SoftwareEvents({PERF_COUNT_SW_CPU_CLOCK, PERF_COUNT_SW_PAGE_FAULTS}));
  for (const std::string captures : {"both", "clock faults"}) {
    const json report = Json("report --view samples --by address " + captures);
    EXPECT_EQ(report["samples"], 200);
    ASSERT_EQ(report["groups"].size(), 1);
    EXPECT_EQ(report["groups"][0]["address"], "0x1000");
    EXPECT_EQ(report["groups"][0]["share"], 1);
    EXPECT_THAT(report["notes"].dump(), HasSubstr("another: page-faults"));
  }
  EXPECT_EQ(Json("report --view samples clock both")["view_samples"], 200);
  EXPECT_EQ(Json("diff clock faults")["total"]["significant"], false);
  EXPECT_EQ(GateOf("faults clock"), 1);
  EXPECT_EQ(GateOf("clock both"), 0);
}

TEST(IbsComparisonsTest, OnlyAKnownLevelIsAMiss) {
  const auto misses = [](uint64_t source) {
    perfdata::test::Writer writer;
    writer.AddEvent("loads", PERF_TYPE_RAW, PERF_SAMPLE_IP | PERF_SAMPLE_DATA_SRC, {1});
    writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({0x1000, PERF_MEM_OP_LOAD | source})));
    Save("a", writer);
    return Json("report a --view memory")["groups"][0]["misses"];
  };
  EXPECT_EQ(misses(PERF_MEM_S(LVL, NA) | PERF_MEM_S(LVLNUM, NA)), 0);
  EXPECT_EQ(misses(PERF_MEM_S(LVL, HIT) | uint64_t{7} << PERF_MEM_LVLNUM_SHIFT), 0);  // L0.
  EXPECT_EQ(misses(PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, L1)), 1);
  EXPECT_EQ(misses(PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, L2)), 1);
}

TEST(IbsComparisonsTest, EveryOutputSaysWhyItIsEmpty) {
  Save("a", With({10}));
  CaptureWriter traced(kZen4Machine);
  traced.AddPlain(RecordBytes(71, Words({64, 0, 0, 0, 0})) + std::string(64, '\0'));
  Save("traced", traced);
  for (const std::string command :
       {"report", "export --format csv", "export --format jsonl", "export --format parquet",
        "export --format pprof", "export --format folded"}) {
    EXPECT_THAT(Shell("pmukit ibs " + command + " a --pid 1 -o out").err,
                HasSubstr("of 10 samples, none passes the filters"))
        << command;
    EXPECT_THAT(Shell("pmukit ibs " + command + " traced -o out").err, HasSubstr("perf inject"))
        << command;
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
