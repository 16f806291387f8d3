// Everything that runs on several threads. CI also runs this under TSan.

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/ibs/testing/built_program.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/ibs/testing/program.h"

namespace pmukit::ibs::test {
namespace {

std::string AllOutputs(const std::string& bytes, size_t jobs) {
  std::string text;
  const auto write = [&](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  };
  const auto through_pipe = [&](auto use) {
    TestPipe pipe(bytes);
    Capture capture(Must(perfdata::Reader::Open(pipe.Open())));
    Must(use(capture));
  };
  through_pipe([&](Capture& capture) { return Dump(capture, {.jobs = jobs}, write); });
  through_pipe([&](Capture& capture) {
    return ExportRows(capture, {.jobs = jobs}, RowFormat::kCsv, write);
  });
  through_pipe([&](Capture& capture) {
    return ExportParquet(capture, {.jobs = jobs}, {.call_chain = true}, write).status();
  });
  through_pipe([&](Capture& capture) {
    return ExportStacks(capture, {.jobs = jobs}, StackFormat::kPprof, {}, write);
  });
  const Query queries[] = {{View::kMemory, Key::kThread}, {View::kSharing}};
  Analysis analysis(queries, {.jobs = jobs}, true);
  through_pipe([&](Capture& capture) { return analysis.Add(capture); });
  return absl::StrCat(text, analysis.results()[0].Top(1)[0]->tally.weighted_latency(),
                      analysis.ContendedLines()[0].hits_modified);
}

TEST(ThreadsTest, ChangeNoResult) {
  const std::string bytes = RecordProgram(12000).Bytes({.pipe_mode = true});
  EXPECT_TRUE(AllOutputs(bytes, 1) == AllOutputs(bytes, 4));
}

// Each file has several pieces for threads to search, and one ends where the next starts.
TEST(ThreadsTest, SearchADirectoryAsItsSamplesWouldBeSorted) {
  std::filesystem::create_directory(TestPath("d"));
  CaptureWriter header(kZen4Machine);
  header.SetFeature(24, perfdata::test::Words({1}));
  WriteTestFile("d/data", header.Bytes());
  for (const uint32_t cpu : {0, 1, 2}) {
    CaptureWriter part(kZen4Machine);
    for (uint64_t i = 0; i < 8192; ++i) {
      const Moment now = {.time = 1000 + (3 * i) + (cpu / 2), .cpu = cpu};
      part.AddSample(Pmu::kOp, {0x60000, 0x1000 + (i % 5), 0, 0, 0, 0, 0, 0}, now);
      if (cpu == 2 && i % 1000 == 0)
        part.AddMapping({0x1000, 0x1000, 0, absl::StrCat("/", i)}, now);
    }
    if (cpu == 2) part.AddPayload(Pmu::kOp, Payload(kZen4Machine.caps, {0}), {.time = 99999});
    WriteTestFile(absl::StrCat("d/data.", cpu), part.Data({}) + (cpu == 1 ? "cut" : ""));
  }
  std::vector<std::string> warnings;
  const auto report = [&](bool sorts, size_t jobs) {
    const ReportOptions by = {.view = View::kSamples,
                              .by = KeySet{Key::kAddress, Key::kThread, Key::kBinary}};
    Capture capture(Must(perfdata::Reader::Open(TestPath("d"), {.sort_samples = sorts})));
    Analysis analysis(ReportQueries(by), {.jobs = jobs});
    Must(analysis.Add(capture));
    EXPECT_EQ(analysis.results()[0].total().samples(), (3 * 8192) + 1);
    warnings = capture.warnings();
    return Must(RenderReport(analysis, by, ReportFormat::kCsv));
  };
  const std::string sorted = report(true, 1);
  EXPECT_GT(std::ranges::count(sorted, '\n'), 100);
  for (const size_t jobs : {1, 4}) {
    EXPECT_TRUE(report(false, jobs) == sorted) << jobs;
    const size_t cut = std::filesystem::file_size(TestPath("d/data.1")) - 3;
    EXPECT_THAT(warnings,
                testing::UnorderedElementsAre(
                    testing::HasSubstr(absl::StrCat("d/data.1: byte offset ", cut, " ")),
                    testing::ContainsRegex("d/data.2: byte offset .* too few registers")));
  }
}

// Many functions and types, so that threads read DWARF and follow data flow at the same time.
TEST(ThreadsTest, ChangeNoNameLineOrMember) {
  constexpr int kFunctions = 40;
  std::string source;
  for (int i = 0; i < kFunctions; ++i) {
    source += absl::Substitute(
        "struct S$0 { char pad[$0 + 1]; long key; };\nlong F$0(S$0* p) { return p->key + $0; }\n",
        i);
  }
  const auto outputs = [&](size_t jobs) {
    const BuiltProgram program(source);
    CaptureWriter writer = program.NewCapture();
    for (uint64_t i = 0; i < 400; ++i) {
      program.Add(writer,
                  {.function = absl::StrCat("F", i / 10), .moment = {.time = 100 * (i + 1)}}, 40);
    }
    const Selection selection = {.symbols = program.symbols(), .jobs = jobs, .inlined = true};
    std::string text;
    Capture rows = Open(writer);
    Must(ExportRowsWithData(rows, selection, RowFormat::kCsv, [&](std::string_view piece) {
      text += piece;
      return absl::OkStatus();
    }));
    const Query queries[] = {{.view = View::kMemory,
                              .by = {Key::kLine, Key::kMember},
                              .layouts = true,
                              .call_tree = true}};
    Analysis analysis(queries, selection);
    Capture sums = Open(writer);
    Must(analysis.Add(sums));
    EXPECT_EQ(analysis.results()[0].group_count(), kFunctions);
    for (const Group* const group : analysis.results()[0].Top(kFunctions)) {
      absl::StrAppend(&text, *group->site->line, *group->data().type, *group->data().member);
    }
    return text;
  };
  EXPECT_TRUE(outputs(1) == outputs(4));
}

}  // namespace
}  // namespace pmukit::ibs::test
