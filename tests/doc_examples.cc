#include "pmukit/tests/doc_examples.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit {

std::vector<std::string> FencedBlocks(std::string_view pages, std::string_view label) {
  const RE2 pattern(absl::StrCat("(?s)```", label, "\n(.*?)```"));
  std::vector<std::string> blocks;
  for (std::string block; RE2::FindAndConsume(&pages, pattern, &block);) blocks.push_back(block);
  return blocks;
}

void ExpectPrintsWhatIsShown(std::string_view block, Figures figures) {
  for (const std::string_view example :
       absl::StrSplit(absl::StrCat("\n", block), "\n$ ", absl::SkipEmpty())) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(example, absl::MaxSplits('\n', 1));
    const Outcome outcome = Shell(parts.first);
    std::string shown(absl::StripSuffix(parts.second, "\n"));
    std::string printed = outcome.err + outcome.out;
    // Where a stray sample falls differs from run to run.
    if (figures == Figures::kAny) RE2::GlobalReplace(&printed, "pmukit: warning: .*\n", "");
    for (std::string* const text : {&shown, &printed}) {
      if (figures == Figures::kAny) RE2::GlobalReplace(text, R"( *\d+)", "0");
    }
    const std::string pattern =
        absl::StrReplaceAll(RE2::QuoteMeta(shown), {{R"(\.\.\.)", "(?s:.*)"}});
    EXPECT_TRUE(RE2::FullMatch(printed, pattern + "\n?"))
        << parts.first << " printed:\n"
        << (outcome.err + outcome.out).substr(0, 3000);
  }
}

}  // namespace pmukit
