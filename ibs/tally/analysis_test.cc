#include "pmukit/ibs/tally/analysis.h"

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/stream/data_src.h"
#include "pmukit/ibs/testing/program.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::U32;
using perfdata::test::Words;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint64_t kValid = 0x60000;
constexpr uint64_t kLoad = 0x60001;  // With both addresses valid.
constexpr uint64_t kMiss = 0x100080;

Capture Open(const CaptureWriter& writer) {
  return Capture(Must(perfdata::Reader::Open(Input::FromBytes("c", writer.Bytes()))));
}

std::unique_ptr<Analysis> Analyse(const CaptureWriter& writer, Query query,
                                  const Selection& selection = {}) {
  auto analysis = std::make_unique<Analysis>(std::span(&query, 1), selection);
  Capture capture = Open(writer);
  Must(analysis->Add(capture));
  return analysis;
}

void AddOp(CaptureWriter& writer, uint64_t ip, uint64_t data3 = 0, uint64_t data2 = 0,
           const Moment& moment = {}) {
  writer.AddSample(Pmu::kOp, {kValid, ip, 0, data2, data3, 0x5000, 0x9000, 0}, moment);
}

// "NAME SAMPLES" for each group.
std::vector<std::string> Groups(const CaptureWriter& writer, Key by,
                                const Selection& selection = {}) {
  const auto analysis = Analyse(writer, {View::kSamples, by}, selection);
  std::vector<std::string> names;
  for (const Group* group : analysis->results()[0].Top(SIZE_MAX)) {
    names.push_back(
        *(by == Key::kSymbol ? group->site->function->name : group->thread->process_name) + " " +
        std::to_string(group->tally.samples()));
  }
  return names;
}

TEST(AnalysisTest, OnlyValidFieldsCountAndRatesFollowThePeriod) {
  CaptureWriter writer(kZen4Machine);
  AddOp(writer, 1, kLoad | kMiss | 500ULL << 32, 0x13, {.period = 300});  // Remote DRAM.
  AddOp(writer, 1, kLoad | kMiss | 100ULL << 32, 0x01, {.period = 100});  // L3.
  AddOp(writer, 2, kLoad | 999ULL << 32, 0x13, {.period = 600});  // A hit, with stale fields.
  AddOp(writer, 2, kLoad | kMiss | 0x4000 | 999ULL << 32, 0x13);  // Uncacheable.
  AddOp(writer, 3, kMiss | 999ULL << 32, 0x13);                   // No access.
  const auto analysis = Analyse(writer, {View::kMemory, Key::kAddress});
  const ViewResult& memory = analysis->results()[0];
  EXPECT_EQ(memory.total().samples(), 4);
  EXPECT_EQ(memory.total().rate(Flag::kDcMiss), 0.4);
  EXPECT_EQ(memory.total().histogram(Latency::kDcMiss).sum(), 600);
  for (const Level level : {Level::kL1, Level::kL3, Level::kRemoteDram, Level::kUncached}) {
    EXPECT_EQ(memory.OfLevel(level).samples(), 1);
  }
  EXPECT_EQ(memory.Top(1)[0]->MainLevel(), std::pair(Level::kRemoteDram, 150000.0 / 160000));
}

TEST(AnalysisTest, ReadsLinuxsPublishedSummaries) {
  using enum Level;
  for (const auto& [word, level] : std::map<uint64_t, Level>{{0x229080142, kL1},
                                                             {0x429080442, kL2},
                                                             {0x629800842, kL3},
                                                             {0x81629808842, kLocalCache},
                                                             {0x1a29081042, kLocalDram}}) {
    EXPECT_EQ(internal::DataSrc(word).level(), level);
    EXPECT_EQ(internal::DataSrc(word & 0x1ffffffff).level(), level) << "as Linux 6.1 gives it";
    EXPECT_EQ(internal::DataSrc(word).hit_modified(), level == kL3 || level == kLocalCache);
  }
}

TEST(AnalysisTest, TellsFalseSharingFromTrue) {
  const auto analysis = Analyse(RecordProgram(2000), {View::kSharing});
  const std::vector<ContendedLine> lines = analysis->ContendedLines();
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0].address, kFalselySharedLine);
  EXPECT_EQ(lines[0].sharing, ContendedLine::Sharing::kFalse);
  EXPECT_EQ(lines[0].accesses.back().offset, 24);
  EXPECT_EQ(lines[1].address, kTrulySharedLine);
  EXPECT_EQ(lines[1].sharing, ContendedLine::Sharing::kTrue);
}

TEST(AnalysisTest, FollowsForkExecAndRemappingInTimeOrder) {
  constexpr uint32_t kParent = CaptureWriter::kPid;
  constexpr uint32_t kChild = 77;
  CaptureWriter writer(kZen4Machine);
  // In the file, the samples come before what explains them.
  for (const uint64_t time : {15, 25, 45}) AddOp(writer, 0x1810, 0, 0, {time});
  for (const uint64_t time : {35, 45, 55}) {
    AddOp(writer, 0x1810, 0, 0, {.time = time, .pid = kChild});
  }
  AddOp(writer, 0x1f00, 0, 0, {45});
  writer.AddName(kParent, "parent", {1});
  writer.AddMapping({0x1000, 0x1000, 0x4000, "/old"}, {10});
  writer.AddRecord(PERF_RECORD_FORK,
                   U32(kChild) + U32(kParent) + U32(kChild) + U32(kParent) + Words({30}), {30});
  writer.AddMapping({0x1800, 0x100, 0, "/new"}, {40});
  writer.AddName(kChild, "child", {.time = 50, .pid = kChild}, PERF_RECORD_MISC_COMM_EXEC);
  EXPECT_THAT(Groups(writer, Key::kSymbol),
              testing::UnorderedElementsAre("old+0x4810 4", "new+0x10 1", "old+0x4f00 1",
                                            "[unknown]+0x1810 1"));
  EXPECT_THAT(Groups(writer, Key::kProcess), ElementsAre("parent 4", "parent 2", "child 1"));
  EXPECT_THAT(Groups(writer, Key::kSymbol, {{.pids = {{kChild, kChild}}, .times = {{40, 50}}}}),
              ElementsAre("old+0x4810 1"));
  EXPECT_THAT(Groups(writer, Key::kSymbol,
                     {{.symbol = [](std::string_view name) { return name.starts_with("new"); }}}),
              ElementsAre("new+0x10 1"));
}

TEST(AnalysisTest, UnsortedSamplesStillMeetTheirMappings) {
  CaptureWriter writer(kZen4Machine);
  std::mt19937 random(1);
  for (uint64_t round = 1; round < 60; ++round) {
    // A record can come a round late.
    const auto when = [&] {
      return Moment{(1000 * round) + (random() % 1000) - (random() % 4 == 0 ? 500 : 0)};
    };
    for (int i = 0; i < 20; ++i) AddOp(writer, 0x1000, 0, 0, when());
    if (random() % 5 == 0) writer.AddMapping({0x1000, 0x1000, 0x1000 * round, "/a"}, when());
    writer.AddSample(Pmu::kFetch, {0, 0, 0, 0}, {(1000 * round) + 1000});
    writer.EndRound();
  }
  const auto counts = [&](bool sort_samples) {
    Capture capture(Must(perfdata::Reader::Open(Input::FromBytes("c", writer.Bytes()),
                                                {.sort_samples = sort_samples})));
    const Query query = {View::kSamples, Key::kSymbol};
    Analysis analysis({&query, 1}, {});
    Must(analysis.Add(capture));
    std::map<std::string, uint64_t> by_name;
    for (const Group* group : analysis.results()[0].Top(SIZE_MAX)) {
      by_name[*group->site->function->name] = group->tally.samples();
    }
    return by_name;
  };
  EXPECT_GT(counts(true).size(), 5);
  EXPECT_EQ(counts(false), counts(true));
}

TEST(AnalysisTest, SaysWhatBiasesIt) {
  CaptureWriter writer(kZen5Machine);
  writer.attr(0).config = 1 << 16;
  writer.attr(0).config1 = 256;
  AddOp(writer, 1);
  writer.AddRecord(PERF_RECORD_LOST, Words({501, 9}));
  EXPECT_THAT(Analyse(writer, {View::kOps})->notes(),
              ElementsAre(HasSubstr("lost 9"), HasSubstr("l3missonly"), HasSubstr("ldlat")));
  CaptureWriter zen3(kZen3Machine);
  zen3.AddSample(Pmu::kOp, {0x60000, 0x1000, 0, 0, 0, 0, 0, 0});
  EXPECT_THAT(Analyse(zen3, {View::kSharing})->notes(), ElementsAre(HasSubstr("Zen 3")));
}

TEST(ExportTest, StacksStartAtTheSamplesOwnAddress) {
  CaptureWriter writer(kZen4Machine, true);
  writer.AddName(CaptureWriter::kPid, "a;b\n", {1});
  writer.AddMapping({0, 0x1000, 0, "/p"}, {1});
  for (const uint64_t latency : {30, 12}) {
    AddOp(writer, 0x10, kLoad | kMiss | latency << 32, 0, {.callers = {0x21, 0x31}});
  }
  std::string text;
  Capture capture = Open(writer);
  Must(ExportStacks(capture, {}, StackFormat::kFolded, StackWeight::kMissLatency,
                    [&](std::string_view piece) {
                      text += piece;
                      return absl::OkStatus();
                    }));
  EXPECT_EQ(text, "a:b\\x0a;p+0x30;p+0x20;p+0x10 42\n");
}

}  // namespace
}  // namespace pmukit::ibs::test
