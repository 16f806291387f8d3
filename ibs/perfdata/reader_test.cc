#include "pmukit/ibs/perfdata/reader.h"

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/perfdata/test_reading.h"

namespace pmukit::ibs::perfdata::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

TEST(ReaderTest, EveryContainerGivesTheSameSamplesFromMemoryOrAPipe) {
  Writer writer = OneEvent();
  std::vector<uint64_t> ips;
  std::mt19937_64 random(1);
  for (uint64_t time = 1; time <= 40000; ++time) {
    writer.Add(SampleBytes(ips.emplace_back(random()), time));
    if (time % 15000 == 0) writer.EndRound();
  }
  for (const bool pipe_mode : {false, true}) {
    for (const auto compression :
         {Compression::kNone, Compression::kRecord81, Compression::kRecord83}) {
      for (const size_t piece_size : {13, 60000}) {
        const std::string bytes = writer.Bytes({pipe_mode, compression, piece_size});
        TestPipe pipe(bytes, 1001);
        for (const Reading& reading :
             {ReadAll(bytes), ReadAll(bytes, {.time_order = false}), ReadAll(pipe.Open())}) {
          EXPECT_EQ(reading.error + reading.warnings, "OK");
          EXPECT_TRUE(reading.ips == ips);
          EXPECT_EQ(reading.header.pipe_mode, pipe_mode);
          EXPECT_EQ(reading.header.compressed, compression != Compression::kNone);
        }
      }
    }
  }
}

TEST(ReaderTest, BatchesOutliveLaterReads) {
  Writer writer = OneEvent();
  for (uint64_t i = 1; i <= 100000; ++i) {
    writer.Add(SampleBytes(i, i));
    if (i % 777 == 0) writer.EndRound();
  }
  for (const bool time_order : {false, true}) {
    Reader reader = Must(Reader::Open(
        Input::FromBytes("in", writer.Bytes({true, Compression::kRecord81})), {time_order}));
    std::deque<Batch> batches;
    while (Must(reader.Read(batches.emplace_back()))) {
    }
    uint64_t expected = 0;
    for (const Batch& batch : batches) {
      for (const Record& record : batch.records) ASSERT_EQ(Sample(record).ip(), ++expected);
    }
    EXPECT_EQ(expected, 100000);
  }
}

TEST(ReaderTest, TakesAnyAttrSize) {
  Writer writer = OneEvent();
  writer.attr(0).config2 = 5;  // At byte 64.
  writer.Add(SampleBytes(1, 1));
  for (const bool pipe_mode : {false, true}) {
    for (const uint32_t size : {64, 72, 96, 136, 512}) {
      const Reading reading = ReadAll(writer.Bytes({.pipe_mode = pipe_mode, .attr_size = size}));
      ASSERT_THAT(reading.ips, ElementsAre(1)) << size;
      EXPECT_EQ(reading.header.events.at(0).attr.config2, size == 64 ? 0 : 5);
    }
  }
}

TEST(ReaderTest, TellsEventsApartByTheirIds) {
  Writer writer;
  // The ids share a slot of the reader's small table.
  writer.AddEvent("short", 0, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP, {5});
  writer.AddEvent("long", 1, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_ADDR, {2053, 9});
  writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({2053, 1, 0})));
  writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({5, 2})));
  writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({6, 3})));
  writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({0, 4})));
  const Reading reading = ReadAll(writer.Bytes());
  EXPECT_THAT(reading.ips, ElementsAre(1, 2, 4));
  EXPECT_THAT(reading.warnings, HasSubstr("a sample belongs to none of the events"));
}

TEST(ReaderTest, ReadsKnownFeaturesAndSkipsTheRest) {
  Writer writer = OneEvent();
  writer.SetFeature(1, "tracing");
  writer.SetFeature(9, SizedText("AuthenticAMD,25,17,1"));
  writer.SetPmuNames({{4, "cpu"}, {11, "ibs_op"}});
  writer.SetFeature(31,
                    U32(1) + U32(1) + SizedText("ldlat") + SizedText("1") + SizedText("ibs_op"));
  writer.SetFeature(40, "from the future");
  writer.SetFeature(200, "from further on");
  writer.Add(SampleBytes(1, 1));
  for (const bool pipe_mode : {false, true}) {
    const Reading reading = ReadAll(writer.Bytes({pipe_mode}));
    EXPECT_EQ(reading.error + reading.warnings, "OK");
    EXPECT_EQ(reading.header.cpu_id, "AuthenticAMD,25,17,1");
    EXPECT_EQ(reading.header.events.at(0).name, "cycles");
    EXPECT_THAT(reading.header.pmu_names, ElementsAre(Pair(4, "cpu"), Pair(11, "ibs_op")));
    EXPECT_EQ(reading.header.pmu_caps.at("ibs_op").at("ldlat"), "1");
  }
}

TEST(ReaderTest, StepsOverUnknownRecordsAndTrailingPayloads) {
  Writer writer = OneEvent();
  writer.Add(SampleBytes(1, 1));
  writer.Add(RecordBytes(40, Words({1, UINT64_MAX - 1})));
  writer.AddPlain(RecordBytes(120, "odd"));
  writer.AddPlain(RecordBytes(66, U32(300001) + U32(0)) + std::string(300008, '\t'));
  writer.AddPlain(RecordBytes(71, Words({24, 0, 0, 0, 0})) + SampleBytes(99, 1));
  writer.AddPlain(RecordBytes(78, Words({2, 7}) + std::string("renamed\0", 8)));
  writer.Add(SampleBytes(2, 2));
  TestPipe pipe(writer.Bytes({.pipe_mode = true}));
  for (const Reading& reading : {ReadAll(writer.Bytes()), ReadAll(pipe.Open())}) {
    EXPECT_EQ(reading.error, "OK");
    EXPECT_THAT(reading.warnings,
                testing::AllOf(HasSubstr("damaged, is skipped (and 1 more like it)\n"),
                               HasSubstr("AUX trace")));
    EXPECT_THAT(reading.ips, ElementsAre(1, 2));
    EXPECT_EQ(reading.header.events.at(0).name, "renamed");
  }
}

TEST(ReaderTest, RefusesOtherFormatsByName) {
  EXPECT_THAT(ReadAll("").error, HasSubstr("empty"));
  EXPECT_THAT(ReadAll("ibs_op_ctl: 0").error, HasSubstr("not a perf.data file"));
  EXPECT_THAT(ReadAll("2ELIFREP" + Words({104ULL << 56})).error, HasSubstr("big-endian"));
  EXPECT_THAT(ReadAll("PERFFILE" + Words({104ULL << 56})).error, HasSubstr("big-endian"));
  EXPECT_THAT(ErrorOf(Reader::Open(TestPath(""))), HasSubstr("is a directory, but no capture"));
  Writer writer = OneEvent();
  writer.SetFeature(24, Words({1}));
  EXPECT_THAT(ReadAll(writer.Bytes()).error, HasSubstr("directory capture"));
}

TEST(ReaderTest, RefusesTooManyEvents) {
  Writer writer;
  for (int i = 0; i <= 1 << 14; ++i) writer.AddEvent("", 0, PERF_SAMPLE_IP, {});
  EXPECT_THAT(ReadAll(writer.Bytes()).error, HasSubstr("more than 16384 events"));
}

}  // namespace
}  // namespace pmukit::ibs::perfdata::test
