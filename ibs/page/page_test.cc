#include "pmukit/ibs/page/page.h"

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/ibs/testing/built_program.h"
#include "re2/re2.h"

namespace pmukit::ibs::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::set<std::string> MatchesIn(std::string_view text, const RE2& pattern) {
  std::set<std::string> matches;
  for (std::string one; RE2::FindAndConsume(&text, pattern, &one);) matches.insert(one);
  return matches;
}

TEST(PageTest, TypesOfOneNameLeadToTheirOwnLayouts) {
  const auto symbols = Must(OpenFileSymbols({}));
  Analysis analysis(PageQueries({}), {.symbols = symbols.get()});
  for (const std::string members : {"a", "a,b"}) {
    const BuiltProgram program("struct Node { long " + members +
                               "; }; long Get(Node* p) { return p->a; }");
    const std::string path = program.path() + members;
    std::filesystem::copy_file(program.path(), path);
    CaptureWriter writer = program.NewCapture(path);
    program.Add(writer, {.function = "Get"}, 50);
    Capture capture = Open(writer);
    Must(analysis.Add(capture));
  }
  const std::string page = HtmlPage(analysis, {.title = "Twins"}, 10, nullptr);
  const std::set<std::string> layouts = MatchesIn(page, R"(<h\d id=(\w+)>struct Node<)");
  EXPECT_EQ(layouts.size(), 2U);
  EXPECT_EQ(MatchesIn(page, R"re(href="?#(\w+)"?>Node<)re"), layouts);
}

TEST(PageTest, ShowsNoRawBackquotesAndNoIdOfTheCpu) {
  const BuiltProgram program(
      "struct Node { long a, rest[30]; }; long Get(Node* p) { return p->a; }");
  CaptureWriter writer = program.NewCapture();
  program.Add(writer, {.function = "Get"}, 50);
  Analysis analysis(PageQueries({}), {.symbols = program.symbols()});
  Capture capture = Open(writer);
  Must(analysis.Add(capture));
  std::string page = HtmlPage(analysis, {.title = "One"}, 10, nullptr);
  RE2::GlobalReplace(&page, "(?s)<script.*?</script>|<style.*?</style>", "");
  EXPECT_THAT(MatchesIn(page, "(Advice .*)"), testing::ElementsAre(HasSubstr("<code>")));
  EXPECT_THAT(page, testing::AllOf(HasSubstr("on Synthetic AMD processor"),
                                   Not(HasSubstr("AuthenticAMD")), Not(HasSubstr("`"))));
}

}  // namespace
}  // namespace pmukit::ibs::test
