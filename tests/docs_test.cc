// The examples in the README and the docs.

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/doc_examples.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit {
namespace {

std::string AllFilesIn(const std::string& folder, std::string_view extension) {
  std::string text;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == extension) text += ReadTestFile(entry.path());
  }
  return text;
}

std::vector<std::string> Blocks(std::string_view language) {
  return FencedBlocks(ReadTestFile("README.md") + AllFilesIn("docs", ".md"), language);
}

std::string WithoutSpaces(std::string_view text) {
  return absl::StrReplaceAll(text, {{" ", ""}, {"\n", ""}});
}

// Those that record a program are marked `console recorded`, and run among the peer tests.
TEST(DocsTest, CommandsPrintWhatIsShown) {
  const std::vector<std::string> blocks = Blocks("console");
  ASSERT_GT(blocks.size(), 3);
  for (const std::string& block : blocks) ExpectPrintsWhatIsShown(block);
}

TEST(DocsTest, TheFirstCommandOfTheReadmeWorks) {
  std::string arguments;
  ASSERT_TRUE(RE2::PartialMatch(ReadTestFile("README.md"), "bazelw run //tools:pmukit-ibs -- (.*)",
                                &arguments));
  EXPECT_THAT(Out("pmukit ibs " + arguments), testing::HasSubstr("remote_dram  probe_table"));
}

TEST(DocsTest, TheRegisterReferenceIsCurrent) {
  EXPECT_EQ(Out("$root/tools/reference/registers | diff $root/docs/register-reference.md -"), "");
}

TEST(DocsTest, CodeIsQuotedFromCompiledSources) {
  const std::string sources = WithoutSpaces(AllFilesIn("examples", ".cc"));
  const std::vector<std::string> blocks = Blocks("cpp");
  ASSERT_FALSE(blocks.empty());
  for (const std::string& block : blocks) {
    EXPECT_TRUE(absl::StrContains(sources, WithoutSpaces(block))) << block;
  }
}

TEST(DocsTest, TheExampleProgramAgreesWithTheDump) {
  // In the example capture, only loads have a data source.
  EXPECT_EQ(
      Out("examples/dram_loads examples/*-zen4.data | cut -d' ' -f2"),
      Out("pmukit ibs dump examples/*-zen4.data | grep -A1 =DRAM | grep -oP 'DcMissLat +\\K\\d+'"));
  EXPECT_NE(Out("examples/dram_loads examples/*-zen4.data"), "");
}

}  // namespace
}  // namespace pmukit
