// `ibs race` with real commands. No check depends on how fast the machine is.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

json Race(const std::string& arguments, int status = 0) {
  const Outcome outcome = Shell("pmukit ibs race --format json " + arguments);
  EXPECT_EQ(outcome.status, status) << outcome.err;
  return json::parse(outcome.out);
}

TEST(IbsRaceTest, RunsTheCommandsInTurnAndKeepsTheirOutputOut) {
  const json race =
      Race("--runs 3 'echo a >>order; echo one; echo noise >&2' 'echo b >>order; echo two'");
  EXPECT_EQ(Out("tr -d '\\n' <order"), "ababab");
  EXPECT_EQ(race["runs"], 3);
  EXPECT_EQ(race["outputs_differ"], true);
  EXPECT_TRUE(race.contains("groups") && race.contains("total"));
  EXPECT_EQ(Race("--runs 2 'echo same' 'cat; echo same'")["outputs_differ"], false);
  EXPECT_THAT(Race("--runs 2 'echo $$' true")["result"].get<std::string>(),
              HasSubstr("from run to run"));
}

TEST(IbsRaceTest, StopsWhenACommandFails) {
  const Outcome outcome = Shell("pmukit ibs race 'echo >>count' 'echo broken >&2; exit 3'");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("status 3, and said:\nbroken"));
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(Out("wc -l <count"), "1\n");
  EXPECT_EQ(Shell("pmukit ibs race true").status, 2);
  EXPECT_EQ(Shell("pmukit ibs race true true --fail-above 5 --runs 1").status, 2);
}

TEST(IbsRaceTest, FailsOnlyIfTheSecondIsSlower) {
  EXPECT_LT(Race("true 'sleep 0.3' --fail-above 50", 1)["speedup"], 1);
  EXPECT_GT(Race("'sleep 0.3' true --fail-above 50")["speedup"], 1);
}

TEST(IbsRaceTest, ShowsWhereTheTimeWent) {
  WriteTestFile("spin.c", R"(
    __attribute__((noipa)) void spin(void) { for (volatile int i = 0; i < 1e8; ++i) {} }
    __attribute__((noipa)) void rest(void) { for (volatile int i = 0; i < 2e7; ++i) {} }
    int main(int count, char** words) { if (count > 1) spin(); rest(); })");
  Out("gcc -O1 spin.c -o spin");
  const json race = Race("--runs 2 './spin more' ./spin");
  EXPECT_EQ(race["groups"][0]["symbol"], "spin");
  EXPECT_EQ(race["groups"][0]["samples_after"], 0);
  EXPECT_GT(race["cpu_speedup"], 1);
  EXPECT_THAT(Out("ls"), Not(HasSubstr("perf.data")));
}

TEST(IbsRaceTest, TimesEvenWithoutPerf) {
  const Outcome outcome = Shell("p=$(command -v pmukit-ibs); PATH=/nowhere $p race --runs 2 : :");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Speed-up"));
  EXPECT_THAT(outcome.err, HasSubstr("it is not known where the time went"));
}

}  // namespace
}  // namespace pmukit
