#include "pmukit/ibs/tally/kept_captures.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/testing/built_program.h"
#include "pmukit/ibs/testing/program.h"

namespace pmukit::ibs::test {
namespace {

std::string AllReports(const Analysis& analysis) {
  std::string text;
  for (int view = 0; view <= static_cast<int>(View::kSamples); ++view) {
    text += Must(RenderReport(analysis, {.view = static_cast<View>(view)}, ReportFormat::kJson));
  }
  return text;
}

// The first capture comes through a pipe, whose bytes are gone once they are read.
TEST(KeptCapturesTest, GiveWhatReadingAgainWould) {
  const CaptureWriter writers[] = {RecordProgram(9000), RecordProgram(500)};
  const auto has_one = [](std::string_view name) {
    return name.find('1') != std::string_view::npos;
  };
  const Filter filters[] = {{},
                            {.tids = {{4101, 4102}}},
                            {.symbol = has_one},
                            {.times_from_start = {{100'000, 3'000'000}}, .on_stack = has_one},
                            {.levels = {Level::kLocalDram, Level::kL2}},
                            {.symbol = [](std::string_view) { return false; }},
                            {}};
  const std::vector<Query> queries = PageQueries({});
  internal::KeptCaptures kept(queries, {.jobs = 3});
  TestPipe pipe(writers[0].Bytes({.pipe_mode = true}));
  Must(kept.Add(Capture(Must(perfdata::Reader::Open(pipe.Open())))));
  Must(kept.Add(Open(writers[1])));
  std::string last;
  for (const Filter& filter : filters) {
    Analysis analysis(queries, {.filter = filter}, /*with_timeline=*/true);
    for (const CaptureWriter& writer : writers) {
      Capture capture = Open(writer);
      Must(analysis.Add(capture));
    }
    const std::string reports = AllReports(analysis);
    EXPECT_EQ(AllReports(Must(kept.Analyse(queries, filter))), reports) << &filter - filters;
    EXPECT_TRUE(std::exchange(last, reports) != reports) << &filter - filters;
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
