// The examples in the README and the docs.

#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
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

// As GitHub makes them from the headings.
std::vector<std::string> AnchorsOf(const std::string& page) {
  std::vector<std::string> anchors;
  std::string_view rest = page;
  for (std::string heading; RE2::FindAndConsume(&rest, R"((?m)^#+ (.*))", &heading);) {
    RE2::GlobalReplace(&heading, R"([^\w -])", "");
    anchors.push_back(absl::StrReplaceAll(absl::AsciiStrToLower(heading), {{" ", "-"}}));
  }
  return anchors;
}

TEST(DocsTest, LinksLeadToPagesAndHeadingsThatExist) {
  std::vector<std::filesystem::path> pages = {"README.md", "CHANGELOG.md"};
  const std::string readme = ReadTestFile("README.md");
  for (const auto& entry : std::filesystem::directory_iterator("docs")) {
    if (entry.path().extension() != ".md") continue;
    pages.push_back(entry.path());
    EXPECT_THAT(readme, testing::HasSubstr("](" + entry.path().string() + ")"));
  }
  const RE2 link(R"(\]\(([\w./-]+\.md)?(?:#([^)]+))?\))");
  for (const std::filesystem::path& page : pages) {
    const std::string text = ReadTestFile(page);
    std::string_view rest = text;
    for (std::string file, anchor; RE2::FindAndConsume(&rest, link, &file, &anchor);) {
      const auto target = file.empty() ? page : (page.parent_path() / file).lexically_normal();
      ASSERT_THAT(pages, testing::Contains(target)) << page;
      if (anchor.empty()) continue;
      EXPECT_THAT(AnchorsOf(ReadTestFile(target)), testing::Contains(anchor)) << page;
    }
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
