#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/perfdata/test_reading.h"

namespace pmukit::ibs::perfdata::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string WriteDirectory(Writer header, const std::vector<std::string>& parts) {
  std::filesystem::remove_all(TestPath("d"));
  std::filesystem::create_directory(TestPath("d"));
  header.SetFeature(24, Words({1}));
  WriteTestFile("d/data", header.Bytes());
  for (size_t i = 0; i < parts.size(); ++i) WriteTestFile(absl::StrCat("d/data.", i), parts[i]);
  return TestPath("d");
}

TEST(DirectoryTest, ManyFilesAreSortedWithFewDescriptors) {
  rlimit usual = {};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
  const rlimit few = {16, usual.rlim_max};
  for (const Compression compression : {Compression::kNone, Compression::kRecord81}) {
    std::mt19937_64 random(1);
    std::vector<std::string> parts;
    std::vector<std::pair<uint64_t, uint64_t>> samples;  // Times, and IPs that count in file order.
    for (int cpu = 0; cpu < 200; ++cpu) {
      Writer part;
      for (int left = cpu == 9 ? 9000 : cpu % 7 * 50; left > 0; --left) {
        const auto [time, ip] = samples.emplace_back(1 + (random() % 5000), samples.size());
        part.Add(SampleBytes(ip, time));
      }
      parts.push_back(part.Data({.compression = compression, .piece_size = 1000}));
    }
    std::ranges::sort(samples);
    std::vector<uint64_t> ips;
    for (const auto& [time, ip] : samples) ips.push_back(ip);
    const std::string path = WriteDirectory(OneEvent(), parts);
    for (const size_t sort_memory : {20 << 10, 80 << 20}) {
      ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
      const Reading reading = ReadAll(Reader::Open(path, {.sort_memory = sort_memory}));
      ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
      EXPECT_EQ(reading.error + reading.warnings, "OK");
      EXPECT_TRUE(reading.ips == ips);
    }
  }
}

TEST(DirectoryTest, DamageEndsOnlyItsOwnFileAndIsPlacedInIt) {
  const Reading reading = ReadAll(Reader::Open(WriteDirectory(
      OneEvent(), {SampleBytes(3, 3) + Words({9}) + SampleBytes(9, 9),
                   SampleBytes(2, 2) + SampleBytes(8, 8).substr(0, 20), SampleBytes(1, 1)})));
  EXPECT_THAT(reading.ips, ElementsAre(1, 2, 3));
  EXPECT_THAT(reading.error, HasSubstr("data.0: byte offset 24 (0x18): a record is shorter"));
  EXPECT_THAT(reading.warnings, HasSubstr("data.1: byte offset 24 (0x18): the last record is cut"));
}

TEST(DirectoryTest, TheClosingTotalRepeatsTheLossesOfOtherFiles) {
  Writer header = OneEvent();
  header.attr(0).read_format |= 1 << 4;  // PERF_FORMAT_LOST
  header.Add(RecordBytes(PERF_RECORD_LOST_SAMPLES, Words({30, 0})));
  Reader reader = Must(
      Reader::Open(WriteDirectory(header, {RecordBytes(PERF_RECORD_LOST, Words({7, 10, 1})),
                                           RecordBytes(PERF_RECORD_LOST, Words({7, 20, 2}))})));
  for (Batch batch; Must(reader.Read(batch));) {
  }
  EXPECT_EQ(reader.lost(), 30);
}

TEST(DirectoryTest, NamesAFileThatIsMissing) {
  const std::string path = WriteDirectory(OneEvent(), {"", "", ""});
  EXPECT_EQ(ReadAll(Reader::Open(path)).error, "OK");
  std::filesystem::remove(path + "/data.1");
  EXPECT_THAT(ErrorOf(Reader::Open(path)), HasSubstr("lacks its file data.1"));
}

}  // namespace
}  // namespace pmukit::ibs::perfdata::test
