// Holds each function of test_patterns.cc and test_array_patterns.cc to its comment, as built by
// the compiler that PATTERN_COMPILER names.

#include <cstdlib>
#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/access/test_binary.h"
#include "pmukit/common/io/test_files.h"
#include "re2/re2.h"

namespace pmukit::test {
namespace {

class PatternsTest : public testing::TestWithParam<const char*> {};

TEST_P(PatternsTest, EachFunctionTouchesWhatItsCommentSays) {
  const char* const compiler = std::getenv("PATTERN_COMPILER");
  ASSERT_NE(compiler, nullptr);
  const std::string source = ReadTestFile("common/access/test_patterns.cc");
  TestBinary binary(Compile(absl::StrCat(compiler, " -O2 -g ", GetParam()), source));
  const RE2 pattern(R"(// Touches: (.*)\n.*?(?:PATTERN|S\*) (\w+)\()");
  std::string list;
  std::string function;
  int count = 0;
  for (std::string_view rest = source; RE2::FindAndConsume(&rest, pattern, &list, &function);) {
    EXPECT_EQ(binary.Touches(function), std::set<std::string>(absl::StrSplit(list, "; ")))
        << function;
    ++count;
  }
  EXPECT_GT(count, 35);
  EXPECT_THAT(binary.warnings(), testing::IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Builds, PatternsTest,
                         testing::Values("-fPIE -pie", "-fno-PIE -no-pie -gdwarf-4",
                                         "-fPIC -shared -gz -fno-omit-frame-pointer",
                                         "-gsplit-dwarf", "-gsplit-dwarf -gdwarf-4 -gz"));

class ArrayPatternsTest : public testing::TestWithParam<const char*> {};

TEST_P(ArrayPatternsTest, EachFunctionHasTheArraysThatItsCommentSays) {
  const char* const compiler = std::getenv("PATTERN_COMPILER");
  ASSERT_NE(compiler, nullptr);
  const std::string source = ReadTestFile("common/access/test_array_patterns.cc");
  TestBinary binary(Compile(absl::StrCat(compiler, " -std=c++20 -g ", GetParam()), source));
  const RE2 pattern(R"(// Arrays: ?(.*)\nPATTERN (\w+)\()");
  std::string list;
  std::string function;
  int count = 0;
  for (std::string_view rest = source; RE2::FindAndConsume(&rest, pattern, &list, &function);) {
    std::set<std::string> found = binary.Arrays(function);
    std::set<std::string> expected;
    for (const std::string_view one : absl::StrSplit(list, "; ", absl::SkipEmpty())) {
      if (one.starts_with('(')) {
        found.erase(std::string(one.substr(1, one.size() - 2)));
      } else {
        expected.emplace(one);
      }
    }
    EXPECT_EQ(found, expected) << function;
    ++count;
  }
  EXPECT_GT(count, 25);
}

INSTANTIATE_TEST_SUITE_P(Builds, ArrayPatternsTest,
                         testing::Values("-O0", "-O1", "-O2", "-O3 -mavx2 -fno-PIE -no-pie"));

}  // namespace
}  // namespace pmukit::test
