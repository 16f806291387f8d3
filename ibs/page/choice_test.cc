#include "pmukit/ibs/page/choice.h"

#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "re2/re2.h"

namespace pmukit::ibs::internal {
namespace {

TEST(ChoiceTest, ALinkHoldsWhatDiffersFromTheCommandLine) {
  const Choice choice =
      Must(Choice::Parse({{"symbol", "scan"}}, {{"time", " 1, 2"}, {"top", "5"}}));
  EXPECT_EQ(choice.Filters(), (Choice::Values{{"symbol", "scan"}, {"time", "+1,+2"}}));
  EXPECT_EQ(choice.LinkWith({{"top", ""}}), "?time=%2B1,%2B2");
  EXPECT_EQ(choice.LinkWith({{"symbol", ""}, {"time", ""}, {"type", "a&b=\xe9#"}}),
            "?symbol=&top=5&type=a%26b%3D%E9%23");
  EXPECT_FALSE(Choice::Parse({}, {{"symfs", "/"}}).ok());
}

TEST(ChoiceTest, APatternMatchesJustItsName) {
  for (const char* name : {"a.b", "f<T*, 1+2>::operator()[]", R"(a\b|{c}$^?)"}) {
    EXPECT_TRUE(RE2::PartialMatch(name, PatternOf(name)));
    EXPECT_FALSE(RE2::PartialMatch(std::string(name) + "x", PatternOf(name)));
    EXPECT_EQ(NameIn(PatternOf(name)), name);
  }
  for (const char* pattern : {"", "a", "^a.b$", "^a", R"(^a\$)"})
    EXPECT_EQ(NameIn(pattern), std::nullopt);
  EXPECT_EQ(PatternOfFunction("cfree@GLIBC_2.2.5"), "^cfree$");
}

}  // namespace
}  // namespace pmukit::ibs::internal
