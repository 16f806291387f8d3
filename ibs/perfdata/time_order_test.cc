#include <algorithm>
#include <cstdlib>
#include <deque>
#include <map>
#include <numeric>
#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/perfdata/test_reading.h"

namespace pmukit::ibs::perfdata::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Rounds = std::vector<std::vector<uint64_t>>;

// Samples are labelled from 1, in file order.
Writer WithTimes(const Rounds& rounds) {
  Writer writer = OneEvent();
  uint64_t label = 0;
  for (const std::vector<uint64_t>& times : rounds) {
    for (const uint64_t time : times) writer.Add(SampleBytes(++label, time));
    writer.EndRound();
  }
  return writer;
}

std::vector<uint64_t> Order(const Rounds& rounds) { return ReadAll(WithTimes(rounds).Bytes()).ips; }

// The rule of time_order.h, at its plainest.
std::vector<uint64_t> ModelOrder(const Rounds& rounds) {
  std::vector<uint64_t> order;
  std::multimap<uint64_t, uint64_t> queue;
  const auto release = [&](uint64_t limit) {
    for (; !queue.empty() && queue.begin()->first <= limit; queue.erase(queue.begin())) {
      order.push_back(queue.begin()->second);
    }
  };
  uint64_t label = 0;
  uint64_t limit = 0;
  for (const std::vector<uint64_t>& times : rounds) {
    for (const uint64_t time : times) {
      if (time == 0) {
        order.push_back(++label);
      } else {
        queue.emplace(time, ++label);
      }
    }
    if (!queue.empty()) release(std::exchange(limit, queue.rbegin()->first));
  }
  release(UINT64_MAX);
  return order;
}

TEST(TimeOrderTest, SortsAcrossTheNextRoundButNoFurther) {
  EXPECT_THAT(Order({{30, 10}, {20, 40}}), ElementsAre(2, 3, 1, 4));
  EXPECT_THAT(Order({{30, 10}, {40}, {20}}), ElementsAre(2, 1, 4, 3));
}

TEST(TimeOrderTest, KeepsEqualTimesInFileOrderAndPassesUntimedRecordsAtOnce) {
  EXPECT_THAT(Order({{5, 5, 0, 4, UINT64_MAX, 5}}), ElementsAre(3, 5, 4, 1, 2, 6));
}

TEST(TimeOrderTest, OtherRecordsTimesCountToo) {
  Writer writer = OneEvent();
  writer.Add(RecordBytes(PERF_RECORD_EXIT, Words({0, 0, 0, 100})));
  writer.EndRound();
  writer.Add(SampleBytes(1, 50));
  writer.EndRound();  // Releases up to 100.
  writer.Add(SampleBytes(2, 40));
  EXPECT_THAT(ReadAll(writer.Bytes()).ips, ElementsAre(1, 2));
}

TEST(TimeOrderTest, AFileWithoutSampleIdAllStaysInFileOrder) {
  Writer writer = WithTimes({{2, 1}});
  writer.attr(0).sample_id_all = 0;
  EXPECT_THAT(ReadAll(writer.Bytes()).ips, ElementsAre(1, 2));
}

TEST(TimeOrderTest, AgreesWithThePlainRuleOnRandomRounds) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int time_bits = 1 + (trial % 62);
    Rounds rounds(1 + (random() % 6));
    uint64_t start = 0;
    for (std::vector<uint64_t>& times : rounds) {
      times.resize(random() % 3 == 0 ? random() % 4 : random() % 1500);
      for (uint64_t& time : times) time = start + (random() >> (64 - time_bits));
      start += random() >> (65 - time_bits - (time_bits == 1 ? 1 : 0));
    }
    ASSERT_EQ(Order(rounds), ModelOrder(rounds)) << trial;
  }
}

// Rounds in which each CPU's times rise, and now and then fall back into the round before.
Rounds PerCpuRounds(size_t rounds, size_t cpus, size_t each) {
  std::mt19937_64 random(2);
  Rounds all(rounds);
  for (size_t round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < cpus * each; ++i) {
      const uint64_t time = ((round + 1) * each) + (i % each) + (random() % 3);
      all[round].push_back(random() % 500 == 0 ? random() % time : time);
    }
  }
  return all;
}

// Calls `read` with the capture as a file, as a pipe and compressed.
void ForEachSource(const Writer& writer, auto read) {
  for (const Compression compression : {Compression::kNone, Compression::kRecord81}) {
    const std::string bytes = writer.Bytes({.pipe_mode = true, .compression = compression});
    read(Must(Input::Open(WriteTestFile("capture", bytes))));
    TestPipe pipe(bytes, 5000);
    read(pipe.Open());
  }
}

TEST(TimeOrderTest, TheOrderIsTheSameFromAnySourceWithAnyMemory) {
  for (const Rounds& rounds : {PerCpuRounds(4, 64, 100), PerCpuRounds(1, 8, 3000)}) {
    const std::vector<uint64_t> expected = ModelOrder(rounds);
    for (const size_t memory : {0, 300'000, 700'000, 80'000'000}) {
      ForEachSource(WithTimes(rounds), [&](Input input) {
        const Reading reading = ReadAll(std::move(input), {.sort_memory = memory});
        EXPECT_TRUE(reading.ips == expected) << memory;
        EXPECT_EQ(reading.error + reading.warnings, "OK");
      });
    }
  }
}

// The label and the bytes of every record. The batches are looked at only after the last is read.
std::vector<std::pair<uint64_t, std::string>> Records(Input input, const ReaderOptions& options) {
  Reader reader = Must(Reader::Open(std::move(input), options));
  std::deque<Batch> batches(1);
  while (Must(reader.Read(batches.back(), 700))) batches.emplace_back();
  std::vector<std::pair<uint64_t, std::string>> records;
  for (const Batch& batch : batches) {
    for (const Record& record : batch.records) {
      records.emplace_back(pmukit::internal::LoadLittle<uint64_t>(record.body().data()),
                           record.bytes());
    }
  }
  return records;
}

TEST(TimeOrderTest, LargeRecordsComeBackWholeFromScratchFilesAndFromBehindTheWindow) {
  Writer writer = OneEvent();
  std::vector<std::pair<uint64_t, std::string>> expected;
  for (uint64_t label = 1; label <= 150; ++label) {
    const std::string filler(label * 54'328 % 65'504, static_cast<char>(label));
    expected.emplace_back(
        label, RecordBytes(PERF_RECORD_COMM, Words({label}) + filler + Words({1000 - label})));
    writer.Add(expected.back().second);
  }
  std::ranges::reverse(expected);
  ForEachSource(writer, [&](Input input) {
    EXPECT_TRUE(Records(std::move(input), {.sort_memory = 4000}) == expected);
  });
}

TEST(TimeOrderTest, UnsortedSamplesStillFallOnTheirSideOfEveryOtherRecord) {
  for (const uint64_t other_every : {3, 400, 1'000'000}) {
    Writer writer = OneEvent();
    uint64_t label = 0;
    for (const std::vector<uint64_t>& times : PerCpuRounds(5, 4, 600)) {
      for (const uint64_t time : times) {
        ++label;
        writer.Add(label % other_every == 0 ? RecordBytes(PERF_RECORD_EXIT, Words({label, 0, time}))
                                            : SampleBytes(label, time));
      }
      writer.EndRound();
    }
    const auto sorted = Records(Input::FromBytes("in", writer.Bytes()), {});
    for (const size_t memory : {200'000, 80'000'000}) {
      ForEachSource(writer, [&](Input input) {
        auto loose = Records(std::move(input), {.sort_samples = false, .sort_memory = memory});
        ASSERT_EQ(loose.size(), sorted.size());
        auto expected = sorted;
        // With the samples between each two other records put in file order, they are equal.
        for (auto* const records : {&loose, &expected}) {
          for (auto begin = records->begin(); begin != records->end();) {
            const auto end = std::find_if(begin, records->end(), [&](const auto& record) {
              return record.first % other_every == 0;
            });
            std::sort(begin, end);
            begin = end == records->end() ? end : end + 1;
          }
        }
        EXPECT_TRUE(loose == expected) << other_every << " " << memory;
      });
    }
  }
}

TEST(TimeOrderTest, UnsortedSamplesAreReadInPlaceFromBehindTheWindow) {
  // The rounds are long, yet fit in memory, and their samples are far larger than their keys.
  Writer writer;
  writer.AddEvent("cycles", PERF_TYPE_HARDWARE,
                  PERF_SAMPLE_IP | PERF_SAMPLE_TIME | PERF_SAMPLE_CALLCHAIN, {7});
  std::vector<uint64_t> labels(6000);
  std::iota(labels.begin(), labels.end(), 1);
  for (const uint64_t label : labels) {
    const uint64_t time = label + (label % 2 == 0 ? 1 : 3);
    writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({label, time, 500}) + std::string(4000, 0)));
    if (label % 2000 == 0) writer.EndRound();
  }
  const std::string path = WriteTestFile("capture", writer.Bytes());
  const ReaderOptions options = {.sort_samples = false, .sort_memory = 1'000'000};
  EXPECT_TRUE(ReadAll(Must(Input::Open(path)), options).ips == labels);
}

TEST(TimeOrderTest, UnsortedSamplesOfEqualTimeKeepFileOrder) {
  Writer writer = WithTimes({{9, 5, 9, 5}});
  writer.Add(RecordBytes(PERF_RECORD_EXIT, Words({0, 0, 7})));
  EXPECT_THAT(ReadAll(writer.Bytes(), {.sort_samples = false}).ips, ElementsAre(2, 4, 1, 3));
}

TEST(TimeOrderTest, WithNoPlaceForScratchFilesTheErrorSaysWhatToDo) {
  const std::string bytes = WithTimes(PerCpuRounds(1, 4, 500)).Bytes();
  const std::string folder = TestPath("");
  setenv("TMPDIR", "/no/such/folder", 1);
  const Reading reading = ReadAll(bytes, {.sort_memory = 1000});
  setenv("TMPDIR", folder.c_str(), 1);
  EXPECT_THAT(reading.ips, testing::IsEmpty());
  EXPECT_THAT(reading.error, HasSubstr("--sort-memory; $TMPDIR moves it): cannot create"));
}

}  // namespace
}  // namespace pmukit::ibs::perfdata::test
