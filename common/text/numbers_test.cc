#include "pmukit/common/text/numbers.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::internal {
namespace {

using testing::HasSubstr;

TEST(NumbersTest, ReadsDecimalAndHex) {
  EXPECT_EQ(Must(ParseNumber("0")), 0);
  EXPECT_EQ(Must(ParseNumber(" 0X00fF\r\n")), 255);
  EXPECT_EQ(Must(ParseNumber("18446744073709551615")), UINT64_MAX);
}

TEST(NumbersTest, DoesNotGuessTheBase) {
  EXPECT_THAT(ErrorOf(ParseNumber("0000000000710002")), HasSubstr("put 0x before it"));
  EXPECT_THAT(ErrorOf(ParseNumber("3c1f00c7")), HasSubstr("put 0x before it"));
}

TEST(NumbersTest, RefusesTheRest) {
  for (const char* text : {"", "0x", "-1", "+1", "1.5", "1 2", "0x0x1", "10k"}) {
    EXPECT_THAT(ErrorOf(ParseNumber(text)), HasSubstr("is not a decimal or 0x")) << text;
  }
  EXPECT_THAT(ErrorOf(ParseNumber("18446744073709551616")), HasSubstr("does not fit 64 bits"));
  EXPECT_THAT(ErrorOf(ParseNumber("\x1b[2J")), HasSubstr("'\\x1b[2J'"));
}

TEST(NumbersTest, PadsHexToTheWidth) {
  EXPECT_EQ(Hex(0x905, 32), "0x00000905");
  EXPECT_EQ(Hex(0xab, 10), "0x0ab");
  EXPECT_EQ(Hex(0), "0x0");
}

}  // namespace
}  // namespace pmukit::internal
