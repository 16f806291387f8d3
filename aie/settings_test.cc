#include "pmukit/aie/settings.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr Array kArray = {.columns = 4};
const std::string kDtrace = "[Debug]\naie_dtrace = true\n[AIE_dtrace_settings]\n";
const std::string kProfile = "[Debug]\naie_profile = true\n[AIE_profile_settings]\n";

// Each selection's tile and last metric, then the warnings; or the error.
std::string Read(const std::string& text, std::optional<size_t> run = {}) {
  const absl::StatusOr<Settings> settings =
      ReadXrtIni(Input::FromBytes("xrt.ini", text), kArray, run);
  if (!settings.ok()) return ErrorOf(settings);
  std::string summary;
  for (const auto& [metrics, tiles] : settings->selections) {
    absl::StrAppend(&summary, tiles.first.column, ",", tiles.first.row, " ", NameOf(metrics.back()),
                    "; ");
  }
  return summary + absl::StrJoin(settings->warnings, "\n");
}

TEST(SettingsTest, SingleColumnsBeatRangesWhichBeatTheFirstAll) {
  EXPECT_EQ(
      Read(kDtrace + "tile_based_interface_tile_metrics = 2:off; 1:3:detailed_ddr_read_bandwidth:1;"
                     "all:peak_write_bandwidth:0:1; all:peak_read_bandwidth; 3:ddr_bandwidth"),
      "0,0 interface.s2mm1.stalled; 1,0 interface.mm2s1.stream_backpressure; 3,0 "
      "interface.s2mm1.running; "
      "xrt.ini:4: 'all:peak_write_bandwidth:0:1' overrides 'all:peak_read_bandwidth'\n"
      "xrt.ini:4: '1:3:detailed_ddr_read_bandwidth:1' overrides 'all:peak_write_bandwidth:0:1'\n"
      "xrt.ini:4: '2:off' overrides '1:3:detailed_ddr_read_bandwidth:1'\n"
      "xrt.ini:4: '3:ddr_bandwidth' overrides '1:3:detailed_ddr_read_bandwidth:1'");
}

TEST(SettingsTest, TheDefaultIsPeakReadAndTheJsonWins) {
  EXPECT_THAT(Read("[Debug]\naie_dtrace=true"), testing::EndsWith("3,0 interface.mm2s1.stalled; "));
  EXPECT_EQ(Read(R"([Debug]
aie_dtrace = true
profiling_runtime_config = {"control_instrumentation": {"interface_tile": "off", "aie_tile": "compute_io_bound"}}
[AIE_dtrace_settings]
tile_based_interface_tile_metrics = all:ddr_bandwidth)"),
            "0,0 memory.lock_stall; xrt.ini:3: 'off' overrides 'all:ddr_bandwidth' of line 5");
}

TEST(SettingsTest, NoSetSilentlyGivesWayToTheDefault) {
  const std::string on = "[Debug]\naie_dtrace = true\n";
  const std::string key = "profiling_runtime_config = ";
  const std::string good =
      R"({"control_instrumentation": {"interface_tile": "0:peak_write_bandwidth",)"
      R"( "mem_tile": "", "start_inference": 2}, "event_trace": {"buffer_size": "8M"}})";
  EXPECT_EQ(Read("=== Run 3 ===\n" + on + key + good), "0,0 interface.s2mm1.stalled; ");
  for (const char* json :
       {R"({"control_instrumentation": {"interface_tiles": "off"}})",
        R"({"interface_tile": "off"})", R"({"control_instrumentaton": {"aie_tile": "off"}})",
        R"({"control_instrumentation": {"interface_tile": ["off"]}})",
        R"({"control_instrumentation": {"profile_runs": ["off"]}})",
        R"({"control_instrumentation": {"profile_runs": [{"interface": "off"}]}})"}) {
    EXPECT_THAT(Read(on + key + json), testing::ContainsRegex("xrt.ini:3: '.+' cannot be planned"));
  }
  EXPECT_THAT(Read(on + "[Runtime]\n" + key + good), HasSubstr("xrt.ini:4: XRT ignores"));
  EXPECT_THAT(Read(on + "profile_runtime_config = " + good), HasSubstr("xrt.ini:3: XRT ignores"));
  EXPECT_THAT(Read(on + "[AIE_dtrace_settings] a = b"),
              HasSubstr("xrt.ini:3: a setting needs a line"));
  EXPECT_THAT(Read("[Debug] # a = b\n" + key + good),
              HasSubstr("xrt.ini:2: XRT ignores this setting unless"));
  EXPECT_THAT(Read("[Debug]\naie_dtrace = false\n" + key + good), HasSubstr("asks for nothing"));
}

TEST(SettingsTest, ASetOfBothModulesOfATileTakesBoth) {
  EXPECT_EQ(Read(kProfile +
                 "interval_us=1\ntile_based_aie_metrics = {1,0}:s2mm_throughputs\n"
                 "tile_based_aie_memory_metrics = {2,3}:mm2s_throughputs:1; {1,0}:conflicts\n"),
            "1,0 core.s2mm0.stalled; 2,3 core.mm2s1.stalled; 1,0 memory.s2mm0.memory_backpressure; "
            "2,3 memory.mm2s1.memory_starvation; xrt.ini:5: '{1,0}:s2mm_throughputs' takes both "
            "modules of a tile, and so overrides '{1,0}:conflicts' of line 6");
}

TEST(SettingsTest, TheMemoryModulesOldNamesLeaveTheCoreAlone) {
  EXPECT_EQ(Read(kProfile +
                 "tile_based_aie_memory_metrics = {0,0}:write_bandwidths; {1,0}:read_throughputs"),
            "0,0 memory.s2mm1.finished_bd; 1,0 memory.mm2s0.memory_starvation; ");
  EXPECT_EQ(Read(kProfile + "tile_based_aie_metrics = {0,0}:write_throughputs"),
            "0,0 core.group_stall; ");
  EXPECT_EQ(FindMetricSet("write_throughputs").value()->module, Module::kCore);
}

TEST(SettingsTest, WarnsThatASetOfOneTileIgnoresItsTiles) {
  EXPECT_THAT(Read(kProfile + "tile_based_aie_metrics = {1,1}:compute_io_bound"),
              testing::AllOf(StartsWith("0,0 "), HasSubstr("counts the first core of column 0")));
}

TEST(SettingsTest, OnCoresTheLastAllWinsAndTilesBeatGraphs) {
  EXPECT_THAT(
      Read(kProfile + "tile_based_aie_metrics = all:stalls; all:events"),
      testing::EndsWith("3,3 core.user_event1; xrt.ini:4: 'all:events' overrides 'all:stalls'"));
  EXPECT_THAT(
      Read(kProfile +
           "tile_based_aie_metrics = {0,0}:events\ngraph_based_aie_metrics = All : ALL : stalls"),
      testing::AllOf(StartsWith("0,0 core.user_event1; 0,1 core.cascade_stall; "),
                     HasSubstr("overrides 'All : ALL : stalls' of line 5")));
  EXPECT_THAT(Read(kProfile + "graph_based_memory_tile_metrics = all:all:s2mm_channels:4"),
              testing::EndsWith("3,1 memory_tile.s2mm4.finished_bd; "));
}

TEST(SettingsTest, WhatCannotBePlannedIsLeftOut) {
  const std::string rest = kProfile + "tile_based_aie_memory_metrics = {0,0}:conflicts\n";
  for (const char* line :
       {"graph_based_aie_metrics = G1:all:execution", "graph_based_aie_metrics = all:fir:execution",
        "graph_based_interface_tile_metrics = all:all:start_to_bytes_transferred:1M",
        "tile_based_interface_tile_metrics = all:input_bandwidths:3",
        "tile_based_aie_metrics = all:set_of_the_future",
        "tile_based_memory_tile_metrics = all:input_ports",
        "tile_based_microcontroller_metrics = all:execution", "interface_tile_latency = a:b:c:d"}) {
    EXPECT_THAT(Read(rest + line),
                testing::MatchesRegex("0,0 memory.error_group; xrt.ini:5: '.*' is left out: .+"))
        << line;
  }
  // Two plugins want eight of the interface's six counters.
  EXPECT_THAT(
      Read("[Debug]\naie_dtrace=true\naie_profile=true\n[AIE_profile_settings]\n"
           "tile_based_interface_tile_metrics = 0:uc_core"),
      HasSubstr(
          "3,0 interface.mm2s1.stalled; xrt.ini:5: '0:uc_core' is left out where it does not fit"));
}

TEST(SettingsTest, ProfileRunsArePlannedOneAtATime) {
  const std::string start =
      "[Debug]\naie_dtrace=true\nprofiling_runtime_config = {\"control_instrumentation\": ";
  const std::string four = start + R"({"profile_runs": "compute_io_bound"}})";
  EXPECT_THAT(Read(four), HasSubstr("3,0 interface.mm2s0.stream_backpressure; 0,0 "
                                    "memory.lock_stall; xrt.ini:3: profile_runs has 4 runs"));
  EXPECT_THAT(Read(four, 4), testing::EndsWith("3,0 interface.s2mm1.memory_backpressure; "));
  EXPECT_THAT(Read(four, 5), HasSubstr("has no run 5 among its 4"));
  EXPECT_EQ(
      Read(
          start +
              R"({"interface_tile": "off", "profile_runs": [{}, {"mem_tile": "{2,1}:memory_stats"}]}})",
          2),
      "2,1 memory_tile.watchpoint_group; ");
}

TEST(SettingsTest, ConflictPointsCountRowsFromTheInterface) {
  const std::string key =
      kDtrace + "tile_based_interface_tile_metrics = off\nmemory_tile_conflict_points = ";
  EXPECT_EQ(Read(key + "{1,1:all}, {2,2:3},{3,1:},{0,3:1}"),
            "1,0 memory_tile.conflict_group; 2,1 memory_tile.bank3_conflict; 3,0 "
            "memory_tile.conflict_group; "
            "xrt.ini:5: '{0,3:1}' is left out: the array has no such memory tile or bank");
  EXPECT_THAT(Read(key + "{all:0}"), testing::EndsWith("3,1 memory_tile.bank0_conflict; "));
  EXPECT_THAT(Read(key + "{1:1}"), HasSubstr("xrt.ini:5: '{1:1}' is not of the form"));
}

TEST(SettingsTest, UntidyFilesGiveTheSame) {
  EXPECT_EQ(Read("\xef\xbb\xbfMy settings\r\n; note\r\n\r\n[ debug ]\r\n AIE_DTRACE = True # "
                 "on\r\n[aie_dtrace_settings]\r\n"
                 "Tile_Based_Interface_Tile_Metrics=\" 1 : DDR_BANDWIDTH ; \""),
            "1,0 interface.s2mm1.running; ");
}

TEST(SettingsTest, MistakesNameTheirLine) {
  const std::string key = kDtrace + "tile_based_interface_tile_metrics = ";
  EXPECT_THAT(Read(key + "all:ddr_bandwith"),
              HasSubstr("xrt.ini:4: 'all:ddr_bandwith' is left out: unknown interface metric set"));
  EXPECT_THAT(Read(key + "9:ddr_bandwidth"), HasSubstr("xrt.ini:4: columns 9 to 9"));
  EXPECT_THAT(Read(key + "all:detailed_ddr_read_bandwidth:2"),
              HasSubstr("is left out: cannot count"));
  EXPECT_THAT(Read(key + "all:detailed_ddr_read_bandwidth:0:1"),
              HasSubstr("only the first is planned"));
  EXPECT_EQ(Read(key), Read(kDtrace));
  EXPECT_THAT(Read("[Debug]\naie_dtrace = true\ntile_based_aie_metrics = off"),
              HasSubstr("xrt.ini:3: XRT ignores"));
  EXPECT_THAT(Read(kDtrace + "nonsense"), HasSubstr("xrt.ini:4: 'nonsense' is not"));
  EXPECT_THAT(Read(kDtrace + "a=1\nA=2"), HasSubstr("xrt.ini:5: 'a' is already set on line 4"));
  EXPECT_THAT(Read(kProfile + "graph_based_aie_metrics = all"),
              HasSubstr("xrt.ini:4: 'all' is not of the form"));
  EXPECT_THAT(Read(kDtrace + "colour = red"), HasSubstr("xrt.ini:4: 'colour' is not known"));
  EXPECT_THAT(Read("[Debug]\naie_dtrace = maybe"), HasSubstr("xrt.ini:2: aie_dtrace must be"));
  EXPECT_THAT(Read("[Debug]\nprofiling_runtime_config = {"),
              HasSubstr("xrt.ini:2: not valid JSON"));
  EXPECT_THAT(Read("[Debug]\naie_dtrace = false"), HasSubstr("asks for nothing"));
  EXPECT_THAT(Read("[AIE_dtrace_settings]\ntile_based_aie_metrics = off"),
              HasSubstr("XRT ignores this setting"));
}

}  // namespace
}  // namespace pmukit::aie
