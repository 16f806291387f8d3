// The way of a sample: what is named, when, and what merges.

#include <atomic>
#include <map>
#include <random>
#include <thread>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/stream/batch_reader.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::SizedText;
using perfdata::test::U32;
using perfdata::test::Words;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint32_t kPid = CaptureWriter::kPid;
constexpr uint64_t kLoad = 0x60001;
constexpr uint64_t kMiss = 0x100080;

Capture Open(const CaptureWriter& writer, const std::string& name = "c") {
  return Capture(Must(
      perfdata::Reader::Open(Input::FromBytes(name, writer.Bytes()), {.sort_samples = false})));
}

Analysis Analyse(const std::vector<CaptureWriter>& writers, const std::vector<Query>& queries,
                 const Selection& selection = {}) {
  Analysis analysis(queries, selection);
  for (const CaptureWriter& writer : writers) {
    Capture capture = Open(writer, absl::StrCat("c", &writer - writers.data()));
    Must(analysis.Add(capture));
  }
  return analysis;
}

void AddOp(CaptureWriter& writer, uint64_t ip, const Moment& moment, uint64_t data3 = 0,
           uint64_t data = 0x5000, uint64_t data2 = 0) {
  writer.AddSample(Pmu::kOp, {0x60000, ip, 0, data2, data3, data, 0x9000, 0}, moment);
}

// Such as a fork or an exit.
void AddTask(CaptureWriter& writer, uint32_t type, uint32_t pid, uint32_t tid, uint32_t parent,
             uint64_t time) {
  writer.AddRecord(type, U32(pid) + U32(parent) + U32(tid) + U32(parent) + Words({time}), {time});
}

void AddMapRecord(CaptureWriter& writer, uint16_t misc, const Mapping& mapping) {
  std::string path = mapping.path;
  path.resize((path.size() + 8) / 8 * 8);
  writer.AddRecord(
      PERF_RECORD_MMAP,
      U32(kPid) + U32(kPid) + Words({mapping.start, mapping.size, mapping.file_offset}) + path, {1},
      misc);
}

// "ADDRESS NAME SAMPLES" for each group.
std::vector<std::string> Rows(const Analysis& analysis) {
  std::vector<std::string> rows;
  for (const Group* group : analysis.results()[0].Top(SIZE_MAX)) {
    rows.push_back(absl::StrCat(absl::Hex(group->site->address), " ", *group->site->function->name,
                                " ", group->tally.samples()));
  }
  return rows;
}

// Each 256 bytes are a function.
class CountingSource final : public SymbolSource {
 public:
  std::string FunctionAt(const Binary& binary, uint64_t place) override {
    EXPECT_FALSE(busy_.exchange(true)) << "two threads at once";
    ++asked[{binary.path, place}];
    std::this_thread::yield();
    busy_ = false;
    return absl::StrCat("f", place >> 8 & 0xff);
  }
  std::string LineAt(const Binary&, uint64_t place) override {
    ++lines_asked;
    return place % 2 == 0 ? "C:/a.c:007" : "C:/a.c:7";
  }
  std::vector<std::string> warnings() const override { return {}; }

  std::map<std::pair<std::string, uint64_t>, int> asked;
  int lines_asked = 0;

 private:
  std::atomic<bool> busy_ = false;
};

// 500 places in each of two binaries, on two CPUs.
CaptureWriter Busy() {
  CaptureWriter writer(kZen4Machine, true);
  writer.AddMapping({0x10000, 0x1000, 0, "/a"}, {1});
  writer.AddMapping({0x20000, 0x1000, 0, "/b"}, {1});
  for (uint32_t i = 0; i < 12000; ++i) {
    AddOp(writer, (0x10000 << (i % 2)) + (i / 2 % 500), {.time = 10 + i, .cpu = i % 2});
  }
  return writer;
}

TEST(NamingTest, AUsersSourceIsAskedOnceForEachPlaceByOneThreadAtATime) {
  const auto once_each =
      testing::AllOf(testing::SizeIs(1000), testing::Each(testing::Pair(testing::_, 1)));
  CountingSource report;
  Analyse({Busy()}, {{View::kSamples, Key::kSymbol}, {View::kOps, Key::kSymbol}},
          {.symbols = &report, .jobs = 4});
  EXPECT_THAT(report.asked, once_each);
  EXPECT_EQ(report.lines_asked, 0);

  CountingSource rows;
  Capture capture = Open(Busy());
  const Filter filter = {.symbol = [](std::string_view name) { return name == "f1"; }};
  Must(ExportRows(capture, {filter, &rows, 4}, RowFormat::kCsv,
                  [](std::string_view) { return absl::OkStatus(); }));
  EXPECT_THAT(rows.asked, once_each);
}

TEST(NamingTest, AKeyThatIsNoNameNeedsOnePlaceForEachGroup) {
  CountingSource source;
  const Analysis analysis =
      Analyse({Busy()}, {{View::kSamples, Key::kCpu}}, {.symbols = &source, .jobs = 4});
  EXPECT_THAT(Rows(analysis), ElementsAre("10000 f0 6000", "20000 f0 6000"));
  EXPECT_EQ(source.asked.size(), 2);
}

TEST(NamingTest, AUsersLinesStayAsTheyAre) {
  CountingSource source;
  const Analysis analysis = Analyse({Busy()}, {{View::kSamples, Key::kLine}}, {.symbols = &source});
  const std::vector<const Group*> groups = analysis.results()[0].Top(SIZE_MAX);
  EXPECT_EQ(*groups.front()->site->line, "C:/a.c:007");
  EXPECT_EQ(*groups.back()->site->line, "C:/a.c:7");
}

TEST(MergingTest, FirstSeenIsTheEarliestSampleWhereverItLiesInTheFile) {
  CaptureWriter writer(kZen4Machine);
  writer.AddMapping({0x10000, 0x1000, 0, "/a"}, {1});
  writer.AddMapping({0x70000, 0x1000, 0, "/a"}, {.time = 1, .pid = 8});
  for (uint64_t i = 0; i < 9000; ++i) {
    const bool is_earliest = i == 7000;
    AddOp(writer, is_earliest ? 0x70010 : 0x10010,
          {.time = is_earliest ? 5 : 10 + i, .pid = is_earliest ? 8 : kPid});
  }
  for (const size_t jobs : {1, 3}) {
    const Analysis analysis = Analyse({writer}, {{View::kSamples, Key::kAddress}}, {.jobs = jobs});
    EXPECT_THAT(Rows(analysis), ElementsAre("70010 a+0x10 9000"));
    EXPECT_EQ(analysis.results()[0].Top(1)[0]->thread->pid, 8);
  }
}

TEST(MergingTest, OnePlaceIsOneRowOnAnyHostAndBoot) {
  std::vector<CaptureWriter> hosts;
  for (uint64_t i = 0; i < 3; ++i) {
    CaptureWriter& writer = hosts.emplace_back(kZen4Machine);
    const uint64_t slide = i << 24;
    const uint64_t kernel = 0xffffffff81000000 + slide;
    writer.SetFeature(3, SizedText(absl::StrCat("node", i)));
    writer.AddMapping({0x10000 + slide, 0x1000, 0, "/a"}, {1});
    writer.AddMapping({0x8000, 0x1000, 0, "//anon"}, {1});
    AddMapRecord(writer, PERF_RECORD_MISC_KERNEL,
                 {kernel, 0x1000, kernel, "[kernel.kallsyms]_text"});
    for (const uint64_t ip : {0x10110 + slide, uint64_t{0x8210}, kernel + 0x310}) {
      AddOp(writer, ip, {100 - i});
    }
  }
  CountingSource source;
  EXPECT_THAT(Rows(Analyse(hosts, {{View::kSamples, Key::kAddress}}, {.symbols = &source})),
              ElementsAre("8210 f130 3", "10110 f1 3", "ffffffff81000310 f3 3"));
}

TEST(MergingTest, AnAccessShowsItsOwnProcesssAddress) {
  CaptureWriter writer(kZen4Machine);
  for (const uint32_t pid : {7, 8}) {
    writer.AddMapping({pid << 16, 0x1000, 0, "/a"}, {.time = 1, .pid = pid});
    AddOp(writer, (pid << 16) + 0x10, {.time = pid, .pid = pid}, kLoad | kMiss, 0x5000, 2);
  }
  const Analysis analysis = Analyse({writer}, {{View::kSharing}});
  const std::vector<ContendedLine> lines = analysis.ContendedLines();
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0].accesses.at(0).site->address, 0x70010);
  EXPECT_EQ(lines[1].accesses.at(0).site->address, 0x80010);
}

TEST(MergingTest, SumsAreExactPastTheBitsOfADouble) {
  CaptureWriter writer(kZen4Machine);
  AddOp(writer, 1, {.time = 1, .period = uint64_t{1} << 53});
  for (uint64_t i = 0; i < 4096; ++i) AddOp(writer, 1, {.time = 2 + i, .period = 1});
  for (const size_t jobs : {1, 2}) {
    EXPECT_EQ(Analyse({writer}, {{View::kSamples}}, {.jobs = jobs}).results()[0].total().weight(),
              0x1p53 + 4096);
  }
}

// With 16 workers, each merges once it has 32,768 parts. The first store has long gone to disk when
// its line turns out to be contended.
TEST(MergingTest, WorkersThatMergeEarlyGiveTheSameAnswer) {
  constexpr uint64_t kPages = 140'000;
  CaptureWriter writer(kZen4Machine);
  AddOp(writer, 1, {.time = 1, .cpu = 1}, 0x60002, 0x1008);
  for (uint64_t i = 0; i < kPages; ++i) AddOp(writer, 2, {2 + i}, kLoad, (i + 2) << 12);
  AddOp(writer, 3, {2 + kPages}, kLoad | kMiss | 9ULL << 32, 0x1000, 2);
  std::vector<Query> queries(5, {View::kSamples, Key::kPage});
  queries.push_back({View::kSharing});
  const Analysis analysis = Analyse({writer}, queries, {.jobs = 16});
  EXPECT_EQ(analysis.results()[0].group_count(), kPages + 1);
  const Group& twice = *analysis.results()[0].Top(1)[0];
  EXPECT_EQ(twice.tally.samples(), 2);
  EXPECT_EQ(twice.site->address, 1);
  EXPECT_EQ(analysis.ContendedLines().at(0).sharing, ContendedLine::Sharing::kFalse);
}

TEST(TasksTest, AThreadKeepsItsNamesWhileItExitsAndAProcessWhileAnyThreadLives) {
  CaptureWriter writer(kZen4Machine);
  for (const uint32_t pid : {7, 8, 9}) {
    writer.AddMapping({0x1000, 0x1000, pid << 12, "/a"}, {.time = 1, .pid = pid});
    if (pid == 8) AddTask(writer, PERF_RECORD_FORK, 8, 9 + 1, 8, 2);
    AddTask(writer, PERF_RECORD_EXIT, pid, pid, 1, 3);
  }
  AddOp(writer, 0x1001, {.time = 4, .pid = 7});
  writer.AddMapping({0x1000, 0x1000, 0, "/reused"}, {.time = 5, .pid = 9});
  for (uint32_t i = 0; i < internal::TaskTracker::kMostCostOfExited + 9; ++i) {
    AddTask(writer, PERF_RECORD_EXIT, 100 + i, 100 + i, 1, 6);
  }
  AddOp(writer, 0x1002, {.time = 7, .pid = 7});
  AddOp(writer, 0x1003, {.time = 7, .cpu = 2, .pid = 8});
  AddOp(writer, 0x1004, {.time = 7, .pid = 9});
  EXPECT_THAT(Rows(Analyse({writer}, {{View::kSamples, Key::kAddress}})),
              ElementsAre("1001 a+0x7001 1", "1002 [unknown]+0x1002 1", "1003 a+0x8003 1",
                          "1004 reused+0x4 1"));
}

TEST(TasksTest, DataMappingsAreKeptButNameNoCode) {
  CaptureWriter writer(kZen4Machine);
  constexpr uint16_t kData = PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA;
  AddMapRecord(writer, kData, {0x1000, 0x1000, 0x4000, "/table"});
  AddMapRecord(writer, kData, {0x2000, 0x1000, 0, "[heap]"});
  AddOp(writer, 0x1010, {2});
  EXPECT_THAT(Rows(Analyse({writer}, {{View::kSamples, Key::kSymbol}})),
              ElementsAre("1010 [unknown]+0x1010 1"));

  Capture capture = Open(writer);
  internal::NamePool names;
  internal::BatchReader reader(capture, names, {});
  internal::TrackedBatch batch;
  ASSERT_TRUE(Must(reader.Read(batch)));
  const internal::Mappings& mappings = batch.contexts.at(0).user;
  EXPECT_EQ(0x1010 - mappings.Find(0x1010)->bias, 0x4010);
  EXPECT_EQ(mappings.Find(0x2010)->binary->binary.path, "[heap]");
}

// Two CPUs' long runs of samples, among mappings and names that come on time, at the very time of
// samples, or rounds too late. Sorted reading takes the samples one by one.
TEST(TasksTest, RunsOfSamplesSeeWhatSortedSamplesSee) {
  std::mt19937 random(1);
  CaptureWriter writer(kZen4Machine);
  uint64_t times[] = {1000, 1000};
  for (int round = 0; round < 60; ++round) {
    for (const uint32_t cpu : {0, 1}) {
      for (size_t i = random() % 400; i > 0; --i) {
        const uint32_t pid = kPid + (10 * (random() % 2));
        const Moment now = {.time = times[cpu] += random() % 3, .cpu = cpu, .pid = pid};
        Moment other = now;
        if (random() % 4 == 0) other.time -= random() % 900;
        const std::string name = absl::StrCat("/", random() % 50);
        switch (random() % 120) {
          case 0:
            writer.AddMapping({0x1000, 0x1000, 0, name}, other);
            break;
          case 1:
            writer.AddName(pid + (random() % 2), name, other);
            break;
          default:
            AddOp(writer, 0x1000 + (random() % 4), now);
        }
      }
    }
    writer.EndRound();
  }
  const auto report = [&](const perfdata::ReaderOptions& options, size_t jobs) {
    const ReportOptions by = {.view = View::kSamples,
                              .by = KeySet{Key::kAddress, Key::kThread, Key::kBinary}};
    Capture capture(Must(perfdata::Reader::Open(Input::FromBytes("c", writer.Bytes()), options)));
    Analysis analysis(ReportQueries(by), {.jobs = jobs});
    Must(analysis.Add(capture));
    return Must(RenderReport(analysis, by, ReportFormat::kCsv));
  };
  const std::string sorted = report({}, 1);
  EXPECT_GT(std::ranges::count(sorted, '\n'), 500);
  for (const size_t jobs : {1, 3, 100}) {
    EXPECT_TRUE(report({.sort_samples = false}, jobs) == sorted) << jobs;
    EXPECT_TRUE(report({.sort_samples = false, .sort_memory = 4096}, jobs) == sorted) << jobs;
  }
}

TEST(FilterTest, RangesMayOverlapAndComeInAnyOrder) {
  CaptureWriter writer(kZen4Machine);
  for (uint32_t pid = 1; pid <= 30; ++pid) AddOp(writer, 1, {.pid = pid});
  const auto count = [&](std::vector<Filter::Range> pids) {
    return Analyse({writer}, {{View::kSamples}}, {{.pids = std::move(pids)}})
        .results()[0]
        .total()
        .samples();
  };
  EXPECT_EQ(count({{20, 22}, {3, 10}, {4, 5}, {10, 11}, {29, UINT64_MAX}}), 3 + 9 + 2);
  EXPECT_EQ(count({{9, 3}}), 0);
  EXPECT_EQ(count({{9, 3}, {10, 10}, {15, 12}}), 1);
}

TEST(ReportTest, AProgramGetsTheCommandsReports) {
  const Analysis analysis = Analyse({Busy()}, PageQueries({.by = Key::kBinary}));
  EXPECT_EQ(Must(RenderReport(analysis, {View::kSamples, Key::kBinary, 1}, ReportFormat::kCsv)),
            "samples,share,binary\n6000,0.5,/a\n");
  EXPECT_THAT(Must(RenderReport(analysis, {.by = Key::kBinary}, ReportFormat::kJson)),
              HasSubstr("\"hottest\""));
  EXPECT_THAT(ErrorOf(RenderReport(analysis, {.by = Key::kCpu}, ReportFormat::kText)),
              HasSubstr("ReportQueries"));
}

TEST(ExportTest, FoldedLinesAreSortedAndDistinctAndComeInPieces) {
  CaptureWriter writer(kZen4Machine, true);
  for (const uint32_t cpu : {0, 1, 2}) {
    writer.AddName(kPid + cpu, std::vector<std::string>{"a;b", "a:b", "a:b!"}[cpu], {1});
  }
  writer.AddMapping({0, 0x1000, 0, "/some/program"}, {1});
  std::map<std::string, int> lines;
  for (uint32_t i = 0; i < 30000; ++i) {
    const uint64_t caller = 1 + (i * 7 % 300);
    const bool has_caller = i % 5 != 0;
    AddOp(writer, i % 997, {10 + i, i % 3, std::vector<uint64_t>(has_caller, caller + 1)});
    ++lines[absl::StrCat(i % 3 == 2 ? "a:b!" : "a:b",
                         has_caller ? absl::StrCat(";program+0x", absl::Hex(caller)) : "",
                         ";program+0x", absl::Hex(i % 997))];
  }
  std::string expected;
  for (const auto& [line, count] : lines) absl::StrAppend(&expected, line, " ", count, "\n");
  std::string text;
  size_t longest = 0;
  Capture capture = Open(writer);
  Must(ExportStacks(capture, {.jobs = 3}, StackFormat::kFolded, {}, [&](std::string_view piece) {
    longest = std::max(longest, piece.size());
    text += piece;
    return absl::OkStatus();
  }));
  EXPECT_TRUE(text == expected);
  EXPECT_LT(longest, text.size() / 3);
}

}  // namespace
}  // namespace pmukit::ibs::test
