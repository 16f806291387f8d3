#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json Json(const std::string& arguments) {
  return json::parse(Out("pmukit-cell " + arguments + " --format json"));
}

TEST(CellCommandsTest, EventsFilters) {
  EXPECT_EQ(Json("events")["events"].size(), 443);
  EXPECT_EQ(Json("events --island MFC")["events"].size(), 34);
  EXPECT_EQ(Json("events --island 2 --group 22 'thread 1'")["events"].size(), 3);
  EXPECT_EQ(Json("events 'TRCGRPF(9)'")["events"][0]["number"], 6409);
  EXPECT_EQ(Json("events --catalog examples/catalog")["events"][3]["libpfm_name"], "L2_CACHE_MISS");
}

TEST(CellCommandsTest, EveryCommandShowsTheRightName) {
  const json shown = Json("show 2221");
  EXPECT_EQ(shown["name"], "L1_DCACHE_MISS_TH1");
  EXPECT_EQ(shown["libpfm_name"], "DATA_ERAT_MISS_TH1");
  const json counter = Json("plan DL1_Miss --thread 1")["runs"][0]["counters"][0];
  EXPECT_EQ(counter["name"], "L1_DCACHE_MISS_TH1");
  // Bit 21 of the word, positive, in cycles, enabled.
  EXPECT_THAT(Out("pmukit cell explain --pm07-control 0x55c00000 --group-control 0 --route 22/1"),
              HasSubstr("2221  L1_DCACHE_MISS_TH1"));
  const json found = Json("events lnog")["events"].at(0);
  EXPECT_EQ(found["name"], "long_env_sent");
  EXPECT_EQ(found["oprofile_name"], "lnog_env_sent");
}

TEST(CellCommandsTest, AMistakenNameWorksWithAWarning) {
  for (const std::string command : {"show stcx_miss_th1", "plan stcx_miss_th1:10000"}) {
    const Outcome outcome = Shell("pmukit cell " + command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("L2_STWCX_STDCX_MISS_TH0"));
    EXPECT_THAT(outcome.err, HasSubstr("'stcx_miss_th1' is a mistaken name of "
                                       "L2_STWCX_STDCX_MISS_TH0 (3214: "));
  }
}

TEST(CellCommandsTest, PlanSplitsOrRefuses) {
  const json plan = Json("plan Branch_Commit:10000 DL1_Miss cache_miss --thread 1");
  ASSERT_EQ(plan["runs"].size(), 2);
  const json& counter = plan["runs"][0]["counters"][0];
  EXPECT_EQ(counter["event"], 2119);
  EXPECT_EQ(counter["pm07_control"], "0x4d400000");
  EXPECT_EQ(counter["reset"], "0xffffd8ef");
  EXPECT_EQ(plan["runs"][1]["caveats"][0]["id"], "D1");
  const Outcome refused = Shell("pmukit cell plan Branch_Commit DL1_Miss cache_miss --one-run");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("only two bus words"));
  EXPECT_EQ(Json("plan SPU_CYCLES:100000")["runs"][0]["lfsr"], "0x71d065");
  EXPECT_EQ(Json("plan --catalog examples/catalog misses@32")["runs"][0]["counters"][0]["name"],
            "misses");
}

TEST(CellCommandsTest, ExplainTakesWhatPlanGives) {
  const json run = Json("plan 4113::spe4 MFC_TLB_MISS::spe7,negative")["runs"][0];
  std::string command = "explain --group-control " + run["group_control"].dump();
  for (const json& counter : run["counters"]) {
    command += " --pm07-control " + counter["pm07_control"].dump();
  }
  for (const json& route : run["routing"]) command += " --route " + route["route"].dump();
  const json counters = Json(command)["counters"];
  ASSERT_EQ(counters.size(), 2);
  for (const char* key : {"event", "spe", "word", "counts", "polarity"}) {
    for (const int i : {0, 1}) EXPECT_EQ(counters[i][key], run["counters"][i][key]) << key;
  }
  EXPECT_EQ(counters[1]["spe"], 7);
}

TEST(CellCommandsTest, LintFailsOnErrorsOnly) {
  EXPECT_EQ(Json("lint examples/catalog")["findings"][0]["line"], 5);
  EXPECT_EQ(Shell("mkdir c; echo 'event:0x1 um:none name:A' >c/events; pmukit cell lint c").status,
            1);
}

TEST(CellCommandsTest, ATraceCanComeThroughAPipe) {
  EXPECT_EQ(Out("head -c 160000 /dev/zero | pmukit cell spu-trace - --mode event --format csv"),
            "spu,pc,samples,share\n,0x00000,10000,1\n");
}

}  // namespace
}  // namespace pmukit
