#include "pmukit/common/io/input.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit {
namespace {

using internal::RawInput;

TEST(InputTest, MapsAFileAndKeepsItReadableAfterEviction) {
  const std::string text(100000, 'x');
  for (const RawInput& input : {RawInput(Must(Input::Open(WriteTestFile("a", text)))),
                                RawInput(Input::FromBytes("memory", text))}) {
    input.Evict(input.contents().value_or("").substr(5000));
    EXPECT_EQ(input.contents(), text);
  }
}

TEST(InputTest, StreamsAndSpoolsAPipe) {
  const std::string text = "start" + std::string(3 << 20, 'y');
  TestPipe pipe(text);
  RawInput input(pipe.Open());
  EXPECT_EQ(input.contents(), std::nullopt);
  char start[5];
  ASSERT_EQ(Must(input.Read(start)), 5);
  Must(input.Spool({start, 5}));
  EXPECT_TRUE(input.contents() == text);
}

TEST(InputTest, NamesAMissingFile) {
  EXPECT_EQ(ErrorOf(Input::Open("no/such")), "no/such: cannot open: No such file or directory");
}

}  // namespace
}  // namespace pmukit
