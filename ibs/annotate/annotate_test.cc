#include "pmukit/ibs/annotate/annotate.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/testing/built_program.h"

namespace pmukit::ibs::test {
namespace {

TEST(AnnotateTest, ListsAFunctionWithItsSamplesAndMembers) {
  const BuiltProgram program("struct Pair { long a, b; }; long Second(Pair* p) { return p->b; }");
  CaptureWriter writer = program.NewCapture();
  program.Add(writer, {"Second"}, 5);
  Analysis analysis(kAnnotationQueries, {.symbols = program.symbols()});
  Capture capture = Open(writer);
  Must(analysis.Add(capture));
  const AnnotatedFunction function = Must(Annotate(analysis, nullptr)).at(0);
  EXPECT_EQ(function.name, "Second");
  ASSERT_EQ(function.instructions.size(), 2);
  EXPECT_THAT(function.instructions[0].text, testing::HasSubstr("0x8(%rdi),%rax"));
  EXPECT_EQ(function.instructions[0].samples, 5);
  EXPECT_EQ(function.instructions[0].member, "b");
  EXPECT_EQ(function.instructions[1].text, "ret");
}

}  // namespace
}  // namespace pmukit::ibs::test
