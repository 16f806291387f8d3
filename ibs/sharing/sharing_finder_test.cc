#include <sys/mman.h>

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/sharing/ranked_lines.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/ibs/testing/built_program.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {
namespace {

using Sharing = ContendedLine::Sharing;

constexpr Query kQueries[] = {{View::kSharing}};
constexpr uint64_t kStore = 0x60002;
constexpr uint64_t kHitModified = 0x160081;  // A load that missed, with the data source 2 below.

void AddAccess(CaptureWriter& writer, uint64_t kind, uint64_t address, uint32_t thread,
               uint64_t ip = 0x1000) {
  writer.AddSample(Pmu::kOp, {0x60000, ip, 0, 2, kind, address, 0x9000, 0},
                   {.time = 2000, .cpu = thread});
}

void Add(CaptureWriter writer, const std::string& host, Analysis& analysis) {
  writer.SetFeature(3, perfdata::test::SizedText(host));
  Capture capture(Must(perfdata::Reader::Open(Input::FromBytes(host, writer.Bytes()))));
  Must(analysis.Add(capture));
}

TEST(SharingFinderTest, OnlyCapturesOfOneHostShareLines) {
  for (const uint64_t line : {uint64_t{0x5000}, uint64_t{0xffff888000005000}}) {
    CaptureWriter stores(kZen4Machine);
    AddAccess(stores, kStore, line + 8, 8);
    CaptureWriter loads(kZen4Machine);
    AddAccess(loads, kHitModified, line, 9);
    Analysis analysis(kQueries, {});
    Add(stores, "b", analysis);
    Add(loads, "b", analysis);
    Add(loads, "a", analysis);
    const std::vector<ContendedLine> lines = analysis.ContendedLines();
    ASSERT_EQ(lines.size(), 2);
    EXPECT_EQ(*lines[0].accesses.at(0).thread->host, "a");
    EXPECT_EQ(lines[0].sharing, Sharing::kUnknown);
    EXPECT_EQ(lines[1].sharing, Sharing::kFalse);
    EXPECT_EQ(lines[1].hits_modified, 1);
  }
}

// An inode of 0 stands for the older kind of record, which has only a path.
struct DataMapping {
  uint64_t start;
  uint64_t file_offset = 0;
  std::string path = "/dev/zero (deleted)";
  uint64_t inode = 0;
  uint64_t flags = MAP_SHARED;
};

void Map(const DataMapping& one, uint32_t pid, CaptureWriter& writer) {
  constexpr uint64_t kSize = 0x4000;
  const Moment moment = {.time = 1, .pid = pid};
  if (one.inode == 0)
    return writer.AddMapping({one.start, kSize, one.file_offset, one.path, true}, moment);
  writer.AddRecord(
      PERF_RECORD_MMAP2,
      perfdata::test::Words({pid | uint64_t{pid} << 32, one.start, kSize, one.file_offset,
                             /*device=*/uint64_t{1} << 32, one.inode, 0, one.flags << 32}) +
          one.path + std::string(8 - (one.path.size() % 8), '\0'),
      moment, PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA);
}

TEST(SharingFinderTest, ProcessesShareALineIfBothMapItsMemoryAsShared) {
  const struct {
    DataMapping writers;
    DataMapping readers;
    Sharing expected;
  } cases[] = {
      {{.start = 0x10000, .inode = 7}, {.start = 0x10000, .inode = 7}, Sharing::kFalse},
      {{0x10000, 0, "/a", 7}, {0x50000, 0x1000, "/a (deleted)", 7}, Sharing::kFalse},
      {{0x10000, 0, "/dev/shm/a"}, {0x50000, 0x1000, "/dev/shm/a"}, Sharing::kFalse},
      {{.start = 0x10000, .inode = 7}, {.start = 0x10000, .inode = 8}, Sharing::kUnknown},
      {{0x10000, 0, "/a", 7, MAP_PRIVATE}, {0x10000, 0, "/a", 7, MAP_PRIVATE}, Sharing::kUnknown},
      {{.start = 0x10000}, {.start = 0x10000}, Sharing::kUnknown},
  };
  for (const auto& [writers, readers, expected] : cases) {
    CaptureWriter writer(kZen4Machine);
    Map(writers, 100, writer);
    Map(readers, 200, writer);
    // Both use the line at offset 0x1040 of what they map.
    const uint64_t line = readers.start - readers.file_offset + 0x1040;
    writer.AddSample(Pmu::kOp, {0x60000, 0x1000, 0, 2, kStore, writers.start + 0x1048, 0x9000, 0},
                     {.time = 2, .pid = 100});
    writer.AddSample(Pmu::kOp, {0x60000, 0x1000, 0, 2, kHitModified, line, 0x9000, 0},
                     {.time = 3, .pid = 200});
    Analysis analysis(kQueries, {});
    Add(writer, "a", analysis);
    const std::vector<ContendedLine> lines = analysis.ContendedLines();
    ASSERT_EQ(lines.size(), 1);
    EXPECT_EQ(lines[0].sharing, expected) << readers.path << " " << readers.inode;
    EXPECT_EQ(lines[0].pid, 200);
    EXPECT_EQ(lines[0].address, line);
  }
}

// None of this file's samples tells its width.
TEST(SharingFinderTest, AWordThatMayBeReadWholeIsNotCalledFalselyShared) {
  for (const auto& [store, load, sharing] : {std::tuple(0, 4, Sharing::kUnknown),
                                             {4, 0, Sharing::kUnknown},
                                             {4, 4, Sharing::kTrue},
                                             {4, 8, Sharing::kFalse}}) {
    CaptureWriter writer(kZen4Machine);
    AddAccess(writer, kStore, 0x5000 + store, 8);
    AddAccess(writer, kHitModified, 0x5000 + load, 9);
    Analysis analysis(kQueries, {});
    Add(writer, "a", analysis);
    EXPECT_EQ(analysis.ContendedLines().at(0).sharing, sharing) << store << " " << load;
  }
}

TEST(SharingFinderTest, TheInstructionGivesAWidthThatTheSampleLacks) {
  const BuiltProgram program(R"(
      asm(".type Put4, @function; Put4: mov %eax, (%rdi); ret; .size Put4, .-Put4");
      asm(".type Get4, @function; Get4: mov (%rdi), %eax; ret; .size Get4, .-Get4");
      asm(".type Get16, @function; Get16: movups (%rdi), %xmm0; ret; .size Get16, .-Get16");)");
  // In the last, the sample's instruction cannot be the one that loaded.
  for (const auto& [store, loader, bytes, sharing] : {std::tuple(12, "Get16", 16, Sharing::kTrue),
                                                      {4, "Get4", 4, Sharing::kFalse},
                                                      {4, "Put4", 0, Sharing::kUnknown}}) {
    CaptureWriter writer = program.NewCapture();
    AddAccess(writer, kStore, 0x5000 + store, 8, program.AddressOf("Put4"));
    AddAccess(writer, kHitModified, 0x5000, 9, program.AddressOf(loader));
    Analysis analysis(kQueries, {.symbols = program.symbols()});
    Capture capture = Open(writer);
    Must(analysis.Add(capture));
    const ContendedLine line = analysis.ContendedLines().at(0);
    EXPECT_EQ(line.accesses.at(0).bytes, bytes) << loader;
    EXPECT_EQ(line.sharing, sharing) << loader;
  }
}

// They are too many for memory. Line n has one store, and 1 + n % 3 HITMs that come far apart.
TEST(SharingFinderTest, RanksManyLinesByHitsAndThenByAddress) {
  constexpr uint64_t kLines = 30000;
  CaptureWriter writer(kZen4Machine);
  for (uint64_t round = 0; round < 4; ++round) {
    for (uint64_t n = kLines; n > 0; --n) {
      if (round <= 1 + (n % 3))
        AddAccess(writer, round == 0 ? kStore : kHitModified, 64 * n, round == 0 ? 8 : 9);
    }
  }
  Analysis analysis(kQueries, {.jobs = 2});
  Add(writer, "a", analysis);
  std::vector<uint64_t> expected;
  for (const uint64_t first : {2, 1, 3}) {
    for (uint64_t n = first; n <= kLines; n += 3) expected.push_back(64 * n);
  }
  for (const size_t top : {SIZE_MAX, size_t{5}, size_t{0}}) {
    const auto ranked = analysis.RankContendedLines(top);
    EXPECT_EQ(ranked->count(), kLines);
    std::vector<uint64_t> addresses;
    EXPECT_TRUE(ranked->ForEach([&](const ContendedLine& line) {
      addresses.push_back(line.address);
      return line.sharing == Sharing::kTrue && line.accesses.size() == 2 &&
             line.hits_modified == 1 + (line.address / 64 % 3);
    }));
    if (top < expected.size()) expected.resize(top);
    EXPECT_TRUE(addresses == expected);
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
