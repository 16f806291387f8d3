#include "pmukit/ibs/perfdata/sample.h"

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/ibs/perfdata/test_reading.h"

namespace pmukit::ibs::perfdata::test {
namespace {

using enum SampleField;

struct Part {
  SampleField field;
  int bit;  // Of sample_type.
  std::string bytes;
};

// As perf_event_open(2) lays them out, for the attr of WithSample.
std::vector<Part> AllParts() {
  return {
      {kIdentifier, 16, Words({7})},
      {kIp, 0, Words({0x401000})},
      {kTid, 1, U32(-1) + U32(12)},
      {kTime, 2, Words({99})},
      {kAddr, 3, Words({0xadd})},
      {kId, 6, Words({7})},
      {kStreamId, 9, Words({8})},
      {kCpu, 7, U32(3) + U32(0)},
      {kPeriod, 8, Words({4000})},
      {kRead, 4, Words({2, 500, 400, 1, 7, 0, 2, 8, 0})},
      {kCallchain, 5, Words({3, 0xa, 0xb, 0xc})},
      {kRaw, 10, U32(12) + "twelve bytes"},
      {kBranchStack, 11, Words({2, 77, 1, 2, 3, 4, 5, 6, 10, 20})},
      {kRegsUser, 12, Words({2, 1, 2, 3})},
      {kStackUser, 13, Words({16, 1, 2, 9})},
      {kWeight, 24, Words({0x5'0000'0064})},
      {kDataSrc, 15, Words({0x229080142})},
      {kTransaction, 17, Words({1})},
      {kRegsIntr, 18, Words({2, 5})},
      {kPhysAddr, 19, Words({0x1000})},
      {kCgroup, 21, Words({42})},
      {kDataPageSize, 22, Words({4096})},
      {kCodePageSize, 23, Words({1 << 21})},
      {kAux, 20, Words({8, 0xaa})},
  };
}

Writer WithSample(const std::vector<Part>& parts) {
  uint64_t type = 0;
  std::string body;
  for (const Part& part : parts) {
    type |= uint64_t{1} << part.bit;
    body += part.bytes;
  }
  Writer writer;
  perf_event_attr& attr = writer.AddEvent("all", 0, type, {7});
  attr.read_format = 0x1f;                      // Both times, id, group and lost.
  attr.branch_sample_type = 1 << 17 | 1 << 19;  // Hardware index and counters.
  attr.sample_regs_user = 0b1011;
  attr.sample_regs_intr = 0b100;
  writer.Add(RecordBytes(PERF_RECORD_SAMPLE, body));
  return writer;
}

template <typename Use>
void WithOnlySample(const Writer& writer, Use use) {
  Reader reader = Must(Reader::Open(Input::FromBytes("in", writer.Bytes())));
  Batch batch;
  ASSERT_TRUE(Must(reader.Read(batch)));
  EXPECT_THAT(reader.warnings(), testing::IsEmpty());
  use(Sample(batch.records.at(0)));
}

TEST(SampleTest, FindsEachFieldAmongAnyOthers) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<Part> all = AllParts();
    std::vector<Part> chosen;
    for (Part& part : all) {
      if (random() % 3 == 0) {
        part.bytes.clear();
      } else {
        chosen.push_back(part);
      }
    }
    WithOnlySample(WithSample(chosen), [&](const Sample& sample) {
      for (const Part& part : all) EXPECT_EQ(sample.Bytes(part.field), part.bytes) << part.bit;
    });
  }
}

TEST(SampleTest, GivesTypedFields) {
  WithOnlySample(WithSample(AllParts()), [](const Sample& sample) {
    EXPECT_EQ(sample.ip(), 0x401000);
    EXPECT_EQ(sample.pid(), -1);
    EXPECT_EQ(sample.tid(), 12);
    EXPECT_EQ(sample.time(), 99);
    EXPECT_EQ(sample.addr(), 0xadd);
    EXPECT_EQ(sample.cpu(), 3);
    EXPECT_EQ(sample.period(), 4000);
    EXPECT_EQ(sample.raw(), "twelve bytes");
    EXPECT_EQ(sample.Word(kCallchain, 3), 0xc);
    EXPECT_EQ(sample.Word(kCallchain, 4), std::nullopt);
  });
}

TEST(SampleTest, EmptyRegistersAndStacksAreOneWord) {
  Writer writer = WithSample({{kRead, 4, Words({1, 7})},
                              {kRegsUser, 12, Words({0})},
                              {kStackUser, 13, Words({0})},
                              {kWeight, 14, Words({100})}});
  writer.attr(0).read_format = PERF_FORMAT_ID;
  WithOnlySample(writer, [](const Sample& sample) {
    EXPECT_EQ(sample.Word(kWeight), 100);
    EXPECT_EQ(sample.ip(), std::nullopt);
    EXPECT_EQ(sample.raw(), "");
  });
}

TEST(SampleTest, FieldsFromTheFutureAreSkipped) {
  WithOnlySample(WithSample({{kIp, 0, Words({5})}, {kAux, 30, Words({1, 2})}}),
                 [](const Sample& sample) { EXPECT_EQ(sample.ip(), 5); });
}

TEST(SampleTest, ALengthBeyondTheRecordIsNeverFollowed) {
  for (const int bit : {4, 5, 10, 11, 13, 20}) {
    for (const uint64_t length : {uint64_t{100}, (uint64_t{1} << 61) + 100, UINT64_MAX}) {
      const Reading reading = ReadAll(WithSample({{kAux, bit, Words({length, 0})}}).Bytes());
      EXPECT_THAT(reading.warnings, testing::HasSubstr("too short for its fields")) << bit;
    }
  }
}

}  // namespace
}  // namespace pmukit::ibs::perfdata::test
