// From synthetic samples of a real program to advice.

#include "pmukit/ibs/layout/layout.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

TEST(LayoutTest, OnlyThreadsOfOneCaptureCanShareALine) {
  const BuiltProgram program(
      "struct Pair { long a, b; }; void SetA(Pair* p) { p->a = 1; } void SetB(Pair* p) { p->b = 1; "
      "}");
  const auto advises_padding = [&](bool in_one_capture) {
    std::vector<CaptureWriter> writers(in_one_capture ? 1 : 2, program.NewCapture());
    program.Add(writers.front(), {.function = "SetA", .address = 0x7000, .is_store = true}, 100);
    program.Add(writers.back(),
                {.function = "SetB", .address = 0x7008, .is_store = true, .moment = {.cpu = 1}},
                100);
    Analysis analysis({&kLayoutQuery, 1}, {.symbols = program.symbols()});
    for (const CaptureWriter& writer : writers) {
      Capture capture = Open(writer);
      Must(analysis.Add(capture));
    }
    return std::ranges::count(Must(RankLayouts(analysis)).at(0).advice, LayoutAdvice::Kind::kPad,
                              &LayoutAdvice::kind) != 0;
  };
  EXPECT_TRUE(advises_padding(true));
  EXPECT_FALSE(advises_padding(false));
}

}  // namespace
}  // namespace pmukit::ibs::test
