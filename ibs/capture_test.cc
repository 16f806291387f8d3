// Capture::ForEachSample and Summarize.

#include "pmukit/ibs/capture.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::RecordBytes;
using perfdata::test::Words;
using testing::ElementsAre;
using testing::HasSubstr;

Capture Open(std::string bytes) {
  return Capture(Must(perfdata::Reader::Open(Input::FromBytes("in", std::move(bytes)))));
}

Summary SummaryOf(std::string bytes) {
  Capture capture = Open(std::move(bytes));
  return Must(Summarize(capture));
}

CaptureWriter ThreeOpsAndAFetch(const Machine& machine) {
  CaptureWriter writer(machine);
  writer.AddSample(Pmu::kOp, {0x60000, 0x30, 0, 0, 0, 0, 0, 0}, {.time = 300});
  writer.AddSample(Pmu::kOp, {0x20000, 0x40, 0, 0, 0, 0, 0, 0}, {.time = 400});  // Val is clear.
  writer.AddSample(Pmu::kFetch, {0xb000000000000, 0x20, 0, 0}, {.time = 200});
  writer.AddSample(Pmu::kOp, {0x60000, 0x10, 0, 0, 0, 0, 0, 0}, {.time = 100});
  return writer;
}

TEST(CaptureTest, VisitsValidSamplesInTimeOrderWithTheFilesErrata) {
  std::vector<uint64_t> seen;
  Must(Open(ThreeOpsAndAFetch(kZen3Machine).Bytes())
           .ForEachSample(
               [&](const perfdata::Sample& sample, const OpSample& op) {
                 EXPECT_EQ(sample.ip(), op.rip());
                 seen.push_back(sample.time().value_or(0));
               },
               [&](const perfdata::Sample& /*sample*/, const FetchSample& fetch) {
                 EXPECT_EQ(fetch.ic_miss(), std::nullopt);
                 seen.push_back(fetch.linear_address());
               }));
  EXPECT_THAT(seen, ElementsAre(100, 0x20, 300));
}

TEST(CaptureTest, CanBeReadOnlyOnce) {
  Capture capture = Open(ThreeOpsAndAFetch(kZen4Machine).Bytes());
  Must(Summarize(capture));
  EXPECT_EQ(ErrorOf(Summarize(capture)), "in: has been read already");
}

TEST(SummaryTest, DoesNotGuessAmongGenerationsThatShareACapsWord) {
  EXPECT_EQ(SummaryOf(ThreeOpsAndAFetch(kZen3Machine).KilledBytes()).generation, std::nullopt);
}

TEST(CaptureTest, WarnsOfACapsWordThatChanges) {
  CaptureWriter writer = ThreeOpsAndAFetch(kZen4Machine);
  writer.AddPayload(Pmu::kOp, Payload(0x3ff, std::vector<uint64_t>(8)));
  Capture capture = Open(writer.Bytes());
  Must(Summarize(capture));
  EXPECT_THAT(capture.warnings(), ElementsAre(HasSubstr("caps word differs")));
}

TEST(SummaryTest, CountsSamplesWithOrWithoutTheFeatures) {
  const CaptureWriter writer = ThreeOpsAndAFetch(kZen5Machine);
  for (const Summary& summary : {SummaryOf(writer.Bytes()), SummaryOf(writer.KilledBytes())}) {
    EXPECT_EQ(summary.samples, 4);
    EXPECT_EQ(summary.op_samples, 3);
    EXPECT_EQ(summary.fetch_samples, 1);
    EXPECT_EQ(summary.raw_samples, 4);
    EXPECT_EQ(summary.first_time, 100);
    EXPECT_EQ(summary.last_time, 400);
    EXPECT_EQ(summary.generation, Generation::kZen5);
    EXPECT_EQ(summary.caps, Caps(0x81bff));
  }
}

TEST(SummaryTest, CountsIbsSamplesWithoutRegisters) {
  CaptureWriter writer(kZen4Machine);
  writer.attr(0).sample_type = writer.attr(1).sample_type = PERF_SAMPLE_ID;
  writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({501})));
  const Summary summary = SummaryOf(writer.Bytes());
  EXPECT_EQ(summary.op_samples, 1);
  EXPECT_EQ(summary.raw_samples, 0);
  EXPECT_EQ(summary.first_time, std::nullopt);
}

TEST(SummaryTest, CountsEachLossOnce) {
  CaptureWriter writer(kZen4Machine);
  writer.attr(0).read_format |= 1 << 4;  // PERF_FORMAT_LOST
  writer.AddRecord(PERF_RECORD_LOST, Words({501, 20}));
  writer.AddRecord(PERF_RECORD_LOST, Words({501, 10}));
  writer.AddRecord(PERF_RECORD_LOST_SAMPLES, Words({4}));
  EXPECT_EQ(SummaryOf(writer.Bytes()).lost, 34);
  // perf's closing total has the 30, and two that no LOST record reported.
  writer.AddRecord(PERF_RECORD_LOST_SAMPLES, Words({32}), {.time = 0});
  EXPECT_EQ(SummaryOf(writer.Bytes()).lost, 36);
}

}  // namespace
}  // namespace pmukit::ibs::test
