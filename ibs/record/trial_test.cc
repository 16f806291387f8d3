// What perf answers counts for more than the rules. The machines and their perfs are made up.

#include <linux/capability.h>

#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/ibs/record/capabilities.h"
#include "pmukit/ibs/record/obstacles.h"
#include "pmukit/ibs/record/perf_command.h"

namespace pmukit::ibs {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

Machine Zen4(const std::string& kernel, int paranoid, const std::string& term = "cnt_ctl") {
  return {.generation = Generation::kZen4,
          .kernel = kernel,
          .options = {{Pmu::kOp, {term}}},
          .paranoid = paranoid,
          .perf = "perf"};
}

// It fails unless its line has this text.
PerfRunner PerfThatNeeds(const std::string& text) {
  return [text](const std::string&, const std::vector<std::string>& words) {
    return absl::StrContains(absl::StrJoin(words, " "), text)
               ? PerfOutcome()
               : PerfOutcome{.status = 255, .err = "Error:\nNo permission.\n\n Usage: perf\n"};
  };
}

std::string LineFor(const Machine& machine, const PerfRunner& trial) {
  const absl::StatusOr<PerfCommand> perf = PerfCommandFor({.command = {"app"}}, machine, trial);
  return perf.ok() ? absl::StrJoin(perf->words, " ") : std::string(perf.status().message());
}

TEST(TrialTest, WhatPerfTakesIsRecordedWhateverTheRulesSay) {
  const Machine machine = Zen4("5.10.0-backported", 3);
  EXPECT_THAT(LineFor(machine, {}), HasSubstr("cannot sample"));
  EXPECT_EQ(LineFor(machine, PerfThatNeeds("")),
            "perf record -e ibs_op/cnt_ctl=1/ -e "
            "cpu-clock/period=1000000,call-graph=dwarf,stack-size=8,max-stack=1,name=cpu-clock/ -c "
            "250000 --sample-cpu "
            "--raw-samples -d -o perf.data -- app");
  for (const Obstacle& obstacle : ObstaclesOf(machine, PerfThatNeeds("")))
    EXPECT_FALSE(obstacle.stops_sampling) << obstacle.cause;
  EXPECT_THAT(ObstaclesOf(Zen4("5.10.0-backported", 0), PerfThatNeeds("")), IsEmpty());
}

TEST(TrialTest, FallsBackToUserCodeAndThenToTheWholeMachine) {
  const Machine machine = Zen4("6.15.0", 0, "swfilt");
  EXPECT_THAT(LineFor(machine, PerfThatNeeds("/u ")), HasSubstr("ibs_op/swfilt=1/u"));
  EXPECT_THAT(LineFor(machine, PerfThatNeeds(" -a ")),
              AllOf(HasSubstr("ibs_op// "), HasSubstr(" -a ")));
}

TEST(TrialTest, IsNotFooledByAPerfThatSilentlyLeavesOutTheKernel) {
  EXPECT_THAT(LineFor(Zen4("6.15.0", 2, "swfilt"), PerfThatNeeds("ibs_op")),
              HasSubstr("ibs_op/swfilt=1/u"));
}

TEST(TrialTest, TheRulesExplainARefusalOrElsePerfDoes) {
  const PerfRunner refuses = PerfThatNeeds("never");
  EXPECT_THAT(LineFor(Zen4("6.8.0", 2), refuses), HasSubstr("perf_event_paranoid is 2"));
  EXPECT_THAT(LineFor(Zen4("6.8.0", 0), refuses), HasSubstr("it says \"No permission.\""));
  EXPECT_TRUE(ObstaclesOf(Zen4("6.8.0", 0), refuses).at(0).stops_sampling);
}

// The expected sets follow the formulas of capabilities(7).
TEST(CapabilitiesTest, AreThoseThatPerfHasOnceItIsStarted) {
  using internal::CapabilitiesAfterExec;
  constexpr uint64_t kPerfmon = uint64_t{1} << CAP_PERFMON;
  constexpr internal::Grant kOnFile = {.permitted = kPerfmon, .is_effective = true};
  const std::string user = "1000\t1000\t1000\t1000";
  EXPECT_EQ(CapabilitiesAfterExec({{"Uid", user}}, kOnFile), kPerfmon);
  EXPECT_EQ(CapabilitiesAfterExec({{"Uid", user}}, internal::Grant{.permitted = kPerfmon}), 0);
  EXPECT_EQ(CapabilitiesAfterExec({{"Uid", user}, {"CapBnd", "ff"}}, kOnFile), 0);
  EXPECT_EQ(CapabilitiesAfterExec({{"Uid", user}, {"NoNewPrivs", "1"}}, kOnFile), 0);
  EXPECT_EQ(CapabilitiesAfterExec({{"Uid", user}, {"CapEff", "3"}, {"CapAmb", "1"}}, {}), 1);
  EXPECT_EQ(CapabilitiesAfterExec({{"Uid", "0 0 0 0"}, {"CapEff", "3"}, {"CapAmb", "0"}}, {}), 3);
}

}  // namespace
}  // namespace pmukit::ibs
