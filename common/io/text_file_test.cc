#include "pmukit/common/io/text_file.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::internal {
namespace {

using testing::HasSubstr;

absl::StatusOr<TextFile> Text(std::string bytes) {
  return TextFile::From(Input::FromBytes("in", std::move(bytes)), 1 << 20);
}

TEST(TextFileTest, GivesTheSameLinesAsWindowsSavesThem) {
  const TextFile file = Must(Text("\xef\xbb\xbfone \r\n\r\n\ttwo"));
  Lines lines(file.text());
  EXPECT_EQ(lines.Next(), "one");
  EXPECT_EQ(lines.Next(), "");
  EXPECT_EQ(lines.Next(), "two");
  EXPECT_EQ(lines.Next(), std::nullopt);
  EXPECT_EQ(file.Message(lines.number(), "why"), "in:3: why");
}

TEST(TextFileTest, LinesMayEndInCrAlone) {
  const TextFile file = Must(Text("one\r\rtwo\r"));
  EXPECT_EQ(file.text(), "one\n\ntwo\n");
  EXPECT_EQ(file.name(), "in");
}

TEST(TextFileTest, RefusesWhatItWouldMisread) {
  EXPECT_THAT(ErrorOf(Text(std::string("\xff\xfeo\0n\0", 6))), HasSubstr("UTF-16"));
  EXPECT_THAT(ErrorOf(TextFile::From(Must(Input::Open("/dev/zero")), 1 << 20)),
              HasSubstr("limit of 1 MiB"));
}

}  // namespace
}  // namespace pmukit::internal
