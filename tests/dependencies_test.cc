// What a program gets when it depends on a family. Bazel writes the lists.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kFamilies[] = {"aie", "cell", "ebb", "ibs"};

TEST(DependenciesTest, AFamilyPullsInNoOtherAndNoCommand) {
  for (const std::string family : kFamilies) {
    const std::string targets = ReadTestFile("tests/" + family + "_dependencies");
    EXPECT_THAT(targets, HasSubstr("//" + family + ":core\n"));
    EXPECT_THAT(targets, Not(ContainsRegex("//tools|cli11|googletest")));
    for (const std::string other : kFamilies) {
      EXPECT_EQ(testing::Value(targets, HasSubstr("//" + other)), other == family);
    }
  }
}

TEST(DependenciesTest, ACorePullsInNoElfOrJsonLibrary) {
  EXPECT_THAT(ReadTestFile("tests/ibs_dependencies"),
              testing::AllOf(HasSubstr("elfutils"), HasSubstr("json")));
  for (const std::string family : kFamilies) {
    const std::string targets = ReadTestFile("tests/" + family + "_core_dependencies");
    EXPECT_THAT(targets, HasSubstr("//common/registers"));
    EXPECT_THAT(targets, Not(ContainsRegex("elfutils|json"))) << family;
  }
}

}  // namespace
}  // namespace pmukit
