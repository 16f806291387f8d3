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

TEST(EbbCommandsTest, Events) {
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
