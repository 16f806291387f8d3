#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json Json(const std::string& arguments) {
  return json::parse(Out("pmukit-ebb " + arguments + " --format json"));
}

void ExpectRefusal(const std::string& arguments, const std::string& message) {
  const Outcome outcome = Shell("pmukit ebb " + arguments);
  EXPECT_EQ(outcome.status, 1) << arguments;
  EXPECT_THAT(outcome.err, HasSubstr(message));
}

TEST(EbbCommandsTest, Preload) {
  EXPECT_EQ(Json("preload 1000000")["preload"], "0x7ff0bdc0");
  EXPECT_EQ(Out("pmukit ebb preload 0x80000000"), "0x00000000\n");
  ExpectRefusal("preload 0", "1 to 2147483648");
  ExpectRefusal("preload 2147483649", "1 to 2147483648");
}

TEST(EbbCommandsTest, Check) {
  const json group = Json("check --cpu POWER9 --exclude 'user, IDLE' 0x1e 0x100f8");
  EXPECT_EQ(group["pmcs"], json({2, 1}));
  EXPECT_EQ(group["mmcr1"], "0x00000000f81e0000");
  EXPECT_EQ(group["mmcr2"], "0x4422000000000000");
  ExpectRefusal("check --cpu power9 0x1001e 0x100f8", "event 2 (0x100f8) needs PMC1");
  ExpectRefusal("check --cpu power9 0x1001e cycles", "event 2: 'cycles'");
  EXPECT_EQ(Json("check --cpu power9 --exclude user --exclude idle 0x1e 0x100f8"), group);
  EXPECT_THAT(Shell("pmukit ebb plan --cpu power9 --exclude user,kernel,hv cycles").err,
              HasSubstr("nowhere to count"));
  EXPECT_THAT(Shell("pmukit ebb check --cpu power9 --exclude kernal 0x1e").err,
              HasSubstr("did you mean kernel"));
}

TEST(EbbCommandsTest, Plan) {
  const json plan = Json("plan --cpu power9 PM_FLUSH:1000 cycles PM_BR_MPRED_CMPL");
  ASSERT_EQ(plan["groups"].size(), 2);
  EXPECT_EQ(plan["lower_bound"], 2);
  EXPECT_EQ(plan["proved_fewest"], true);
  EXPECT_EQ(plan["groups"][0]["events"][0]["name"], "PM_FLUSH");
  const json& events = plan["groups"][0]["events"];
  EXPECT_EQ(events[0]["preload"], "0x7ffffc18");
  EXPECT_EQ(events[0]["attr"]["pinned"], true);
  EXPECT_EQ(events[1]["attr"]["pinned"], false);
  EXPECT_EQ(events[1]["attr"]["config"], "0x800000000001001e");
  EXPECT_THAT(plan["groups"][1]["why_apart"].get<std::string>(), HasSubstr("needs PMC4"));
  EXPECT_THAT(Shell("pmukit ebb plan cycles").err, HasSubstr("--cpu is required"));
}

TEST(EbbCommandsTest, PlanShowsTheAlternativeThatItChose) {
  const std::string arguments = "plan --cpu power9 PM_LD_MISS_L1:5000 PM_DTLB_MISS cycles";
  const json plan = Json(arguments);
  EXPECT_EQ(plan["group_count"], 1);
  const json& events = plan["groups"][0]["events"];
  EXPECT_EQ(events[0]["code"], "0x3e054");
  EXPECT_EQ(events[0]["alternative_code"], "0x400f0");
  EXPECT_EQ(events[0]["attr"]["config"], "0x80000000000400f0");
  EXPECT_EQ(events[1].at("alternative_code"), nullptr);
  EXPECT_EQ(events[2].at("alternative_code"), nullptr);
  EXPECT_THAT(Out("pmukit ebb " + arguments), HasSubstr("PM_LD_MISS_L1  0x400f0 for 0x3e054"));
  EXPECT_THAT(Out("pmukit ebb " + arguments + " --format csv"), HasSubstr(",0x3e054,0x400f0"));
  EXPECT_THAT(Out("pmukit ebb plan --cpu power9 cycles"), testing::Not(HasSubstr("Alternative")));
  // Only the counter differs here.
  EXPECT_EQ(Json("plan --cpu power9 0x200f2 0x200fa")["groups"][0]["events"][0]["alternative_code"],
            "0x300f2");
  ExpectRefusal("check --cpu power9 0x800000000003e054 0x80000000000300fc", "needs PMC3");
  ExpectRefusal("check --cpu power9 0x3e054 0x300fc", "needs PMC3");
}

TEST(EbbCommandsTest, CheckAcceptsEachGroupOfAPlanOfAllEvents) {
  for (const std::string cpu : {"power8", "power9", "power10"}) {
    std::string names;
    const json all = Json("events --cpu " + cpu);
    for (const json& event : all["events"]) names += " " + event["name"].get<std::string>();
    for (int i = 0; i < 20; ++i) names += " run-cycles";
    const json plan = Json(absl::StrCat("plan --cpu ", cpu, names));
    EXPECT_EQ(plan["proved_fewest"], true) << cpu;
    int alternatives = 0;
    for (const json& group : plan["groups"]) {
      std::string codes;
      json pmcs;
      for (const json& event : group["events"]) {
        codes += " " + event["attr"]["config"].get<std::string>();
        pmcs.push_back(event["pmc"]);
        alternatives += event["alternative_code"].is_string();
      }
      EXPECT_EQ(Json(absl::StrCat("check --cpu ", cpu, codes))["pmcs"], pmcs) << codes;
    }
    EXPECT_GT(alternatives, 0) << cpu;
  }
}

TEST(EbbCommandsTest, PlanWarnsOfAPeriodThatTheRuntimeRefuses) {
  const auto warnings = [](const std::string& events) {
    const Outcome outcome = Shell("pmukit ebb plan --format json --cpu power10 " + events);
    EXPECT_EQ(outcome.status, 0);
    return json::parse(outcome.out)["warnings"].get<std::vector<std::string>>();
  };
  EXPECT_THAT(warnings("cycles:1000 instructions branch-misses:1"), testing::IsEmpty());
  EXPECT_THAT(warnings("branches:5 cycles:999"),
              testing::ElementsAre("event 2 (cycles) counts cycles or instructions, so a period "
                                   "below 1000 would leave the program no time to run; the "
                                   "runtime refuses it"));
  EXPECT_EQ(warnings("PM_CYC:1 PM_INST_CMPL:1 PM_RUN_CYC:1 run-cycles:1 instructions:1").size(), 5);
}

TEST(EbbCommandsTest, Events) {
  const json found = Json("events --cpu power8 0x1e054")["events"];
  EXPECT_EQ(found.back()["name"], "PM_CMPLU_STALL");
  EXPECT_EQ(found.back()["alternative_codes"], json({"0x1e054"}));
  EXPECT_EQ(Json("events --cpu power10 '^pm_cyc$'")["events"][0]["code"], "0x100f0");
  ExpectRefusal("events '('", "no regular expression");
  ExpectRefusal("events --catalog nowhere", "nowhere: No such file");
}

TEST(EbbCommandsTest, ProbeExplainsItsVerdict) {
  const Outcome outcome = Shell("pmukit ebb probe --format json");
  const json verdict = json::parse(outcome.out);
  EXPECT_EQ(verdict["supported"], outcome.status == 0);
  EXPECT_EQ(verdict["reason"].is_string(), outcome.status == 1);
}

}  // namespace
}  // namespace pmukit
