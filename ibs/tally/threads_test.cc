// Everything that runs on several threads. CI also runs this under TSan.

#include <string>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/tally/analysis.h"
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

}  // namespace
}  // namespace pmukit::ibs::test
