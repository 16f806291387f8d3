#include "pmukit/aie/trace/planning/plan.h"

#include <algorithm>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/designs/test_designs.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

absl::StatusOr<TracePlan> PlanOf(const std::vector<std::string>& requests,
                                 std::string_view device = "npu1",
                                 const PlanOptions& options = {}) {
  return PlanTrace(Must(ParseArray(device)), requests, options);
}

Writes WritesOf(const TracePlan& plan) {
  Writes writes;
  for (const std::vector<PlannedWrite>* some : {&plan.start_writes, &plan.stop_writes}) {
    for (const PlannedWrite& write : *some)
      writes.push_back(
          {static_cast<int>(write.address >> 20), write.address & 0xfffff, write.value});
  }
  return writes;
}

TEST(PlanTest, WritesWhatMlirAieWrites) {
  EXPECT_EQ(WritesOf(Must(PlanOf({absl::StrCat("0,2:", kNames)}))), kWrites);
}

// Whatever is planned reads back with the same names, from its MLIR and from its writes.
TEST(PlanTest, APlanReadsBackAndPassesTheCheck) {
  const std::vector<std::string> events_by_row[] = {
      {"S2MM 1 running", "MM2S 0 stalled", "North 2 master idle", "East 0 slave tlast",
       "DMA_MM2S_1_FINISHED_BD", "TRUE"},
      {"S2MM 5 running", "MM2S 0 running", "S2MM 4 finished BD", "S2MM 2 start task",
       "rise of MM2S 3 lock stall", "CONFLICT_DM_BANK_9"},
      {"LOCK_STALL", "INSTR_VECTOR", "S2MM 1 stalled", "MM2S 0 running", "rise of MEMORY_STALL",
       "fall of S2MM 0 running", "West 3 slave running"}};
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::vector<std::string> names;
    std::vector<std::string> requests;
    for (std::vector<std::string> events : events_by_row) {
      std::ranges::shuffle(events, random);
      events.resize(1 + (random() % events.size()));
      names.push_back(absl::StrJoin(events, ","));
      requests.push_back(absl::StrCat("0,", requests.size(), ":", names.back()));
    }
    const int line = static_cast<int>(random() % 15);
    const TracePlan plan = Must(PlanOf(requests, round % 2 == 0 ? "npu1" : "npu2",
                                       {.start_line = line, .stop_line = line + 1}));
    for (const std::string& text :
         {plan.mlir, Instructions(true, WritesOf(plan), 3 + (round % 2))}) {
      std::vector<std::string> found(names.size());
      for (const UnitSetup& unit : DesignOf(text).units) found.at(unit.tile.row) = NamesOf(unit);
      ASSERT_EQ(found, names) << plan.mlir;
      ASSERT_THAT(Check(text), IsEmpty()) << plan.mlir;
    }
  }
}

TEST(PlanTest, EachSetPassesTheCheckOnEachDevice) {
  const std::vector<std::string> sets_by_kind[] = {
      {"input_ports", "output_ports", "input_output_ports", "input_ports_stalls",
       "output_ports_stalls", "input_output_ports_stalls", "input_ports_details:1",
       "output_ports_details"},
      {"input_channels:4", "output_channels", "s2mm_channels_stalls:5", "mm2s_channels_stalls",
       "memory_conflicts1", "memory_conflicts2"},
      {"kernel", "functions", "partial_stalls", "all_stalls", "all_dma", "all_stalls_dma",
       "all_stalls_s2mm", "all_stalls_mm2s", "s2mm_channels", "mm2s_channels",
       "s2mm_channels_stalls:1", "mm2s_channels_stalls"}};
  for (const std::string_view device : {"npu1", "npu2", "xcve2802", "aie2ps"}) {
    for (const int kind : {0, 1, 2}) {
      for (const std::string& set : sets_by_kind[kind]) {
        const TracePlan plan =
            Must(PlanOf({absl::StrCat("0-1,", kind == 2 ? 3 : kind, ":", set)}, device));
        EXPECT_EQ(plan.units.size(), 2);
        EXPECT_THAT(Check(plan.mlir), IsEmpty()) << device << " " << set;
      }
    }
  }
  EXPECT_EQ(NamesOf(Must(PlanOf({"0,2:partial_stalls"})).units[0]),
            "INSTR_CALL,INSTR_RETURN,STREAM_STALL,CASCADE_STALL,LOCK_STALL");
}

TEST(PlanTest, AnInterfaceHasItsDmaBeyondItsSouthPorts) {
  EXPECT_THAT(Must(PlanOf({"0,0:mm2s1.running,s2mm0.running"})).mlir,
              testing::AllOf(HasSubstr("port=South channel=7 direction=MM2S"),
                             HasSubstr("port=South channel=2 direction=S2MM")));
}

TEST(PlanTest, NamesAChipOfTheGenerationAndWritesTodaysHostConfig) {
  EXPECT_THAT(Must(PlanOf({"0,3:vector"}, "aie2")).mlir,
              AllOf(HasSubstr("aie.device(xcve2802)"), HasSubstr("INSTR_VECTOR"),
                    HasSubstr("host_config {buffer_size = 65536 : i32}")));
  EXPECT_THAT(Must(PlanOf({"0,2"}, "xcve2302")).mlir, HasSubstr("aie.device(xcve2302)"));
}

TEST(PlanTest, RefusesWhatTheHardwareCannotDo) {
  const std::pair<std::string, std::string> cases[] = {
      {"2", "not of the form"},
      {"0,6", "only 5 columns and 6 rows"},
      {"3-1,2", "backwards"},
      {"0,2:LOCK_STAL", "LOCK_STALL"},
      {"0,2:all_stals", "all_stalls"},
      {"0,2:PORT_RUNNING_0", "s2mm0.running"},
      {"0,2:s2mm2.running", "no such port"},
      {absl::StrCat("0,2:TRUE,", kNames), "at most 8 events"},
      {"0,1:s2mm0.start_task,s2mm1.start_task,s2mm2.start_task", "at most two channels"},
      {"0,2:rise_of.ACTIVE,fall_of.ACTIVE,rise_of.LOCK_STALL", "only two edge detectors"},
  };
  for (const auto& [request, message] : cases)
    EXPECT_THAT(ErrorOf(PlanOf({request})), HasSubstr(message));
  EXPECT_THAT(ErrorOf(PlanOf({"0,2"}, "npu1", {.core_mode = Mode::kExecution})),
              HasSubstr("execution mode"));
}

}  // namespace
}  // namespace pmukit::aie::trace::test
