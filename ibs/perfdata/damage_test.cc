// What the reader makes of captures that are cut off or damaged.

#include <numeric>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/perfdata/test_reading.h"

namespace pmukit::ibs::perfdata::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr size_t kCount = 12;
constexpr size_t kSampleSize = 24;
constexpr size_t kDataStart = 104 + 8 + 128 + 16;  // Header, one id, one attr and its section.

Writer Dozen() {
  Writer writer = OneEvent();
  writer.SetFeature(9, SizedText("AuthenticAMD,25,17,1"));
  writer.SetPmuNames({{11, "ibs_op"}});
  for (uint64_t i = 1; i <= kCount; ++i) writer.Add(SampleBytes(i, i));
  return writer;
}

std::vector<uint64_t> First(size_t count) {
  std::vector<uint64_t> ips(count);
  std::iota(ips.begin(), ips.end(), 1);
  return ips;
}

std::string At(size_t offset) { return absl::StrCat("in: byte offset ", offset, " ("); }

std::string Patched(std::string bytes, size_t offset, std::string_view patch) {
  patch.copy(&bytes[offset], patch.size());
  return bytes;
}

TEST(DamageTest, AFileCutAnywhereGivesItsWholeSamplesAndAnOffset) {
  const std::string bytes = Dozen().Bytes();
  for (size_t size = 0; size < bytes.size(); ++size) {
    SCOPED_TRACE(size);
    const Reading reading = ReadAll(bytes.substr(0, size));
    if (size < kDataStart) {
      EXPECT_THAT(reading.error, HasSubstr("byte offset"));
      continue;
    }
    EXPECT_EQ(reading.error, "OK");
    EXPECT_THAT(reading.warnings, HasSubstr(At(size)));
    EXPECT_EQ(reading.ips, First(std::min(kCount, (size - kDataStart) / kSampleSize)));
  }
}

TEST(DamageTest, APipeCutInsideARecordSaysWhere) {
  const std::string bytes = Dozen().Bytes({.pipe_mode = true});
  const size_t start = bytes.size() - (kCount * kSampleSize);
  for (size_t size = start; size < bytes.size(); ++size) {
    TestPipe pipe(bytes.substr(0, size));
    const Reading reading = ReadAll(pipe.Open());
    const size_t whole = (size - start) / kSampleSize;
    EXPECT_EQ(reading.ips, First(whole));
    if (size == start + (whole * kSampleSize)) continue;
    EXPECT_THAT(reading.warnings,
                HasSubstr(absl::StrCat("offset ", start + (whole * kSampleSize))));
  }
  EXPECT_THAT(ReadAll(bytes.substr(0, 16)).error, HasSubstr("before its first event"));
}

TEST(DamageTest, AKilledRecordingGivesAllItsSamples) {
  for (const auto compression : {Compression::kNone, Compression::kRecord81}) {
    for (const std::string& tail :
         {std::string(), std::string("\t\0\0", 3), std::string(4096, '\0')}) {
      const Reading reading = ReadAll(Dozen().KilledBytes({.compression = compression}) + tail);
      EXPECT_EQ(reading.error, "OK");
      EXPECT_EQ(reading.ips, First(kCount));
      EXPECT_THAT(reading.warnings, HasSubstr(At(48) + "0x30): the data size is 0"));
    }
  }
}

TEST(DamageTest, ACutCompressedRecordGivesItsWholeBlocks) {
  Writer writer = OneEvent();
  for (uint64_t i = 1; i <= 12000; ++i) writer.Add(SampleBytes(i, i));
  for (const auto compression : {Compression::kRecord81, Compression::kRecord83}) {
    const std::string bytes = writer.KilledBytes({.compression = compression, .piece_size = 65000});
    ASSERT_LT(bytes.size(), 65000);
    // Two zstd blocks of 128 KiB are whole, and the third is not.
    EXPECT_EQ(ReadAll(bytes.substr(0, bytes.size() - 20)).ips, First(2 * 131072 / kSampleSize));
  }
}

TEST(DamageTest, AFinishedCaptureWithoutRecordsIsNotTakenForKilled) {
  EXPECT_EQ(ReadAll(OneEvent().Bytes()).warnings, "");
  EXPECT_THAT(ReadAll(OneEvent().KilledBytes()).warnings, HasSubstr("killed"));
}

TEST(DamageTest, AnImpossibleRecordSizeIsAnErrorAfterTheSamplesBeforeIt) {
  const size_t fourth = kDataStart + (3 * kSampleSize);
  for (const std::string_view size : {std::string_view("\0\0", 2), std::string_view("\xff\x7f")}) {
    const Reading reading = ReadAll(Patched(Dozen().Bytes(), fourth + 6, size));
    EXPECT_EQ(reading.ips, First(3));
    EXPECT_THAT(reading.error, HasSubstr(At(fourth)));
  }
}

TEST(DamageTest, ARecordThatSwallowsTheNextIsNoticed) {
  const Reading reading = ReadAll(Patched(Dozen().Bytes(), kDataStart + 6, "\x30"));
  EXPECT_THAT(reading.warnings, HasSubstr(At(kDataStart) + "0x100): a sample is longer than"));
}

TEST(DamageTest, UnusableRecordsAreSkippedAndCounted) {
  Writer writer = OneEvent();
  for (uint64_t i = 1; i <= 3; ++i) {
    writer.Add(RecordBytes(PERF_RECORD_SAMPLE, Words({i})));
    writer.Add(RecordBytes(0x1009, Words({i, i})));
    writer.Add(SampleBytes(i, i));
  }
  const Reading reading = ReadAll(writer.Bytes());
  EXPECT_THAT(reading.ips, ElementsAre(1, 2, 3));
  EXPECT_EQ(reading.warnings,
            "in: byte offset 256 (0x100): a sample is too short for its fields, and is skipped "
            "(and 2 more like it)\n"
            "in: byte offset 272 (0x110): a record of an unknown type, either new or damaged, is "
            "skipped (and 2 more like it)");
}

TEST(DamageTest, DamagedCompressionNamesItsRecord) {
  const std::string bytes = Dozen().Bytes({.compression = Compression::kRecord81});
  EXPECT_THAT(ReadAll(Patched(bytes, kDataStart + 8, "junk")).error,
              HasSubstr(At(kDataStart) + "0x100): compressed data is damaged"));

  Writer nested = OneEvent();
  nested.Add(RecordBytes(81, "x"));
  EXPECT_THAT(ReadAll(nested.Bytes({.compression = Compression::kRecord83})).error,
              HasSubstr("never compresses"));
}

TEST(DamageTest, ADamagedFeatureIsLeftOut) {
  Writer writer = Dozen();
  writer.SetFeature(16, U32(UINT32_MAX));
  writer.SetFeature(9, U32(1000) + "short");
  const Reading reading = ReadAll(writer.Bytes());
  EXPECT_EQ(reading.ips, First(kCount));
  EXPECT_EQ(reading.header.cpu_id, "");
  EXPECT_THAT(reading.warnings, HasSubstr("a header feature is damaged"));
}

TEST(DamageTest, NoByteCanBeChangedToLoseSamplesWithoutAnOffset) {
  for (const bool pipe_mode : {false, true}) {
    const std::string bytes = Dozen().Bytes({pipe_mode});
    for (size_t at = 0; at < bytes.size(); ++at) {
      for (const char value : {'\0', '\x80', '\xff'}) {
        SCOPED_TRACE(absl::StrCat(pipe_mode, " ", at, " ", int{value}));
        const Reading reading = ReadAll(Patched(bytes, at, {&value, 1}));
        if (reading.error != "OK" || reading.ips.size() < kCount) {
          EXPECT_THAT(reading.error + reading.warnings, HasSubstr("byte offset"));
        }
      }
    }
  }
}

}  // namespace
}  // namespace pmukit::ibs::perfdata::test
