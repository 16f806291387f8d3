// `ibs layout` beside pahole, and on programs that Valgrind traces.

#include <cstddef>
#include <string>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/doc_examples.h"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;

TEST(IbsLayoutPeersTest, TheSystemsStructsAreAsPaholeShowsThem) {
  std::string source = "long Peek(long* at) { return *at; }\n";
  for (const char* header : {"elf.h", "linux/perf_event.h", "netinet/ip.h", "netinet/tcp.h",
                             "signal.h", "sys/epoll.h", "sys/stat.h", "zlib.h"}) {
    absl::StrAppend(&source, "#include <", header, ">\n");
  }
  for (const char* compiler : {"gcc", "clang-19"}) {
    StagedRun run(source, {"Peek"},
                  absl::StrCat(compiler, " -x c -g -O2 -fno-eliminate-unused-debug-types"));
    run.Add({.ip = run["Peek"], .address = 8});
    run.Save();
    EXPECT_THAT(Out("$root/tests/compare_with_pahole.py program perf.data"),
                testing::MatchesRegex("[0-9]{2,} equal, 0 different, 0 not found\n"))
        << compiler;
  }
}

json Flight(const std::string& capture) {
  return json::parse(Out("pmukit ibs layout --type Flight --format json " + capture))["types"][0];
}

double MissLatency(const std::string& capture) {
  return std::stod(Out("pmukit ibs export --format folded --weight latency " + capture +
                       " | awk '{ sum += $NF } END { print sum }'"));
}

TEST(IbsLayoutPeersTest, TheTutorialsFixIsTheAdvisedOneAndIsSignificant) {
  for (const std::string& block :
       FencedBlocks(ReadTestFile("docs/tutorial.md"), "console traced")) {
    ExpectPrintsWhatIsShown(block, Figures::kAny);
  }
  EXPECT_LT(MissLatency("after.data"), 0.6 * MissLatency("before.data"));
  const json book =
      json::parse(Out("pmukit ibs diff before.data after.data --format json"))["groups"][0];
  EXPECT_EQ(book["symbol"], "Book");
  EXPECT_EQ(book["significant"], true);
  EXPECT_LT(book["interval"]["high"], -0.4);
  EXPECT_EQ(Shell("pmukit ibs diff after.data before.data --fail-above 10").status, 1);
  const json advice = Flight("before.data")["advice"][0];
  const json advised = Flight("after.data");
  ASSERT_EQ(advice["kind"], "reorder");
  ASSERT_EQ(advised["members"].size(), advice["order"].size());
  for (size_t i = 0; i < advised["members"].size(); ++i) {
    EXPECT_EQ(advised["members"][i]["member"], advice["order"][i]);
    EXPECT_EQ(advised["members"][i]["offset"], advice["offsets"][i]);
  }
  EXPECT_NE(advised["advice"][0]["kind"], "reorder");
}

}  // namespace
}  // namespace pmukit::ibs::test
