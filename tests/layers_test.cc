// The direction in which folders may use one another, read from the #include lines.

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>

#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "re2/re2.h"

namespace pmukit {
namespace {

namespace fs = std::filesystem;

// A folder uses only those before it, so there can be no circle.
constexpr std::string_view kLayers[] = {
    "common/precompiled",
    "common/base",
    "common/text",
    "common/io",
    "common/registers",
    "common/document",
    "common/web",
    "common/http",
    "common/parquet",
    "common/binary",
    "common/access",

    "ibs/perfdata",
    "ibs",
    "ibs/profile",
    "ibs/tasks",
    "ibs/symbols",
    "ibs/heap",
    "ibs/preload",
    "ibs/stream",
    "ibs/sharing",
    "ibs/tally",
    "ibs/report",
    "ibs/advice",
    "ibs/layout",
    "ibs/annotate",
    "ibs/diff",
    "ibs/race",
    "ibs/export",
    "ibs/page",
    "ibs/view",
    "ibs/analysis",
    "ibs/record",
    "ibs/testing",

    "aie",
    "aie/ct",
    "aie/results",
    "aie/trace/decoding",
    "aie/trace/designs",
    "aie/trace/planning",
    "aie/trace/reports",
    "aie/trace",
    "cell/oprofile",
    "cell",
    "ebb",
    "ebb/runtime",

    "tools/cli",
    "tools/ibs",
    "tools/aie",
    "tools/cell",
    "tools/ebb",
    "tools/ppc64le",
    "tools/reference",
    "tools",
};

// "ibs" for ibs/report and for tools/ibs. Empty for what serves all families.
std::string FamilyOf(std::string_view folder) {
  std::string family;
  RE2::PartialMatch(folder, R"(\b(ibs|aie|cell|ebb)\b)", &family);
  return family;
}

bool MayUse(std::string_view folder, std::string_view used) {
  const auto* const own = std::ranges::find(kLayers, folder);
  if (own == std::end(kLayers) || std::ranges::find(kLayers, used) > own) return false;
  if (folder == "tools" || folder == "tools/reference") return true;
  return FamilyOf(used).empty() || FamilyOf(used) == FamilyOf(folder);
}

TEST(LayersTest, TheRuleRefusesWhatGoesUpOrAcross) {
  EXPECT_TRUE(MayUse("common/io", "common/text"));
  EXPECT_FALSE(MayUse("common/text", "common/io"));
  EXPECT_FALSE(MayUse("aie", "ibs"));
  EXPECT_FALSE(MayUse("tools/cli", "ibs"));
  EXPECT_FALSE(MayUse("ibs", "tools/cli"));
  EXPECT_FALSE(MayUse("ibs/unlisted", "common/base"));
  EXPECT_FALSE(MayUse("tools", "ibs/unlisted"));
}

TEST(LayersTest, EachFolderUsesOnlyThoseBelowIt) {
  const fs::path root = fs::canonical("README.md").parent_path();
  const RE2 source(R"(.*\.(h|c|cc|S))");
  const RE2 only_for_tests(R"(test_.*|.*_(test|fuzzer)\.cc)");
  const RE2 include(R"(#include "pmukit/(\S+)/[^/"]+")");
  int uses = 0;
  for (const char* top : {"common", "ibs", "aie", "cell", "ebb", "tools"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(root / top)) {
      const std::string name = file.filename();
      if (!RE2::FullMatch(name, source) || RE2::FullMatch(name, only_for_tests)) continue;
      const std::string folder = file.parent_path().lexically_relative(root);
      const std::string text = ReadTestFile(file);
      std::string_view rest = text;
      for (std::string_view used; RE2::FindAndConsume(&rest, include, &used); ++uses) {
        EXPECT_TRUE(MayUse(folder, used)) << folder << "/" << name << " uses " << used;
      }
    }
  }
  EXPECT_GT(uses, 1000);
}

}  // namespace
}  // namespace pmukit
