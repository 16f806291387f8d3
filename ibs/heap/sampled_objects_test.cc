// Synthetic IBS samples and a synthetic log, through to a report's groups.

#include <linux/perf_event.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/heap/test_log.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::U32;
using perfdata::test::Words;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

constexpr uint32_t kParent = CaptureWriter::kPid;
constexpr uint32_t kChild = 4200;
constexpr uint64_t kCode = 0x1000;

// The call that returns to kCode + N is on line N. The one on line 1 is the standard library's.
class Lines final : public SymbolSource {
  std::string FunctionAt(const Binary& /*binary*/, uint64_t /*place*/) override { return "f"; }
  std::string LineAt(const Binary& /*binary*/, uint64_t place) override {
    return absl::StrCat(place == 0 ? "/usr/include/c++/12/vector:" : "app.c:", place + 1);
  }
  std::vector<std::string> warnings() const override { return {}; }
};

class SampledObjectsTest : public testing::Test {
 protected:
  SampledObjectsTest() {
    writer_.AddMapping({kCode, 0x1000, 0, "/app"}, {1});
    MapBuffer(0, 10, kParent);
  }

  void MapBuffer(uint64_t block, uint64_t time, uint32_t pid) {
    writer_.AddMapping({0x700000, 16384, OffsetOfBlock(block), "/a.heap", /*is_data=*/true},
                       {.time = time, .pid = pid});
  }
  void Load(uint64_t time, uint64_t address, uint32_t pid = kParent) {
    writer_.AddSample(Pmu::kOp, {0x60000, kCode, 0, 0, 1 | 1 << 17, address, 0, 0},
                      {.time = time, .pid = pid});
  }

  // Each group's allocation, samples, objects and bytes, and any message about the log.
  std::vector<std::string> Report(const std::string& log) {
    WriteTestFile("a.heap", log);
    Capture capture(Must(perfdata::Reader::Open(WriteTestFile("a", writer_.Bytes()))));
    Lines lines;
    const Query query = {View::kMemory, Key::kAllocation};
    Analysis analysis({&query, 1}, {.symbols = &lines});
    if (const absl::Status status = analysis.Add(capture); !status.ok()) return {status.ToString()};
    std::vector<std::string> rows = capture.warnings();
    for (const Group* const group : analysis.results().front().Top(9)) {
      const internal::Allocation* const one = group->data_site->allocation;
      rows.push_back(absl::StrCat(
          group->tally.samples(), " ",
          one != nullptr ? absl::StrCat(*one->line, " ", one->objects, " ", one->bytes) : "none"));
    }
    return rows;
  }

  // Line 7 has 16 bytes at 500 from time 20 to 30. Line 8 has 8 there from 40, which it began to
  // fill at 38. Line 7 also allocates 100 bytes that no sample touches.
  const LogBlock parent_ = {{0, 20, 2,    kCode + 1, kCode + 7,  // The stack in slot 0.
                             1, 0,  1000, 16,        0,          // Allocate.
                             2, 10, 0,                           // Free.
                             8, 10, 1,    kCode + 8,             // The stack in slot 1.
                             9, 0,  0,    8,         2,          // Allocate.
                             1, 5,  2000, 100,       0}};
  CaptureWriter writer_{kZen4Machine};
};

TEST_F(SampledObjectsTest, AnAddressThatIsUsedAgainGoesByItsTime) {
  for (const uint64_t time : {15, 20, 29, 30, 35, 39, 50}) Load(time, 507);
  Load(51, 508);
  EXPECT_THAT(Report(LogBytes({parent_})),
              UnorderedElementsAre("2 app.c:7 2 116", "2 app.c:8 1 8", "4 none"));
}

TEST_F(SampledObjectsTest, AForkKeepsItsParentsObjectsUntilItsExec) {
  writer_.AddRecord(PERF_RECORD_FORK,
                    U32(kChild) + U32(kParent) + U32(kChild) + U32(kParent) + Words({25}), {25});
  Load(50, 500, kChild);
  writer_.AddName(kChild, "other", {.time = 60, .pid = kChild}, PERF_RECORD_MISC_COMM_EXEC);
  Load(70, 500, kChild);
  EXPECT_THAT(Report(LogBytes({parent_})), UnorderedElementsAre("1 app.c:7 2 116", "1 none"));
}

TEST_F(SampledObjectsTest, TheCaptureTellsThePidOfAProcessInAContainer) {
  Load(25, 500);
  LogBlock inside = parent_;
  inside.pid = 1;
  EXPECT_THAT(Report(LogBytes({inside})), UnorderedElementsAre("1 app.c:7 2 116"));
}

TEST_F(SampledObjectsTest, NothingIsKnownOnceAStreamIsMissingOrAProcessHasStoppedLogging) {
  Load(21, 500);
  Load(25, 500);
  MapBuffer(1, 23, kParent);
  const auto expected = UnorderedElementsAre("1 app.c:7 2 116", "1 none", HasSubstr("cut short"));
  EXPECT_THAT(Report(LogBytes({parent_, {}}).substr(0, OffsetOfBlock(1))), expected);
  EXPECT_THAT(Report(LogBytes({parent_}, {23, kParent})), expected);
}

TEST_F(SampledObjectsTest, RefusesALogThatWasMappedAtAnotherTime) {
  LogBlock other = parent_;
  other.mapped_at = 11;
  for (const std::string& log : {LogBytes({other}), LogBytes({}), std::string()})
    EXPECT_THAT(Report(log), UnorderedElementsAre(HasSubstr("of another recording")));
}

TEST_F(SampledObjectsTest, ALogThatIsLeftBesideACaptureWithoutOneIsNotUsed) {
  writer_ = CaptureWriter(kZen4Machine);
  writer_.AddMapping({kCode, 0x1000, 0, "/app"}, {1});
  Load(25, 500);
  EXPECT_THAT(Report(LogBytes({parent_})),
              UnorderedElementsAre("1 none", HasSubstr("a.heap is left from another recording")));
}

}  // namespace
}  // namespace pmukit::ibs::test
