#include "pmukit/ibs/report/report.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

TEST(ReportTest, AKeyGivesItsColumnsAndAMissingQueryIsAnError) {
  const BuiltProgram program("int Load(int* p) { return *p; }");
  CaptureWriter writer = program.NewCapture();
  program.Add(writer, {.function = "Load", .moment = {.cpu = 3}}, 2);
  const ReportOptions options = {.view = View::kSamples,
                                 .by = {Key::kThread, Key::kCpu, Key::kNode}};
  Analysis analysis(ReportQueries(options), {});
  Capture capture = Open(writer);
  Must(analysis.Add(capture));
  EXPECT_EQ(Must(RenderReport(analysis, options, ReportFormat::kCsv)),
            "samples,share,pid,tid,thread,cpu,node\n2,1,4100,4103,program,3,\n");
  EXPECT_FALSE(RenderReport(analysis, {.view = View::kTlb}, ReportFormat::kCsv).ok());
}

}  // namespace
}  // namespace pmukit::ibs::test
