#include "pmukit/aie/settings.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie {
namespace {

using testing::HasSubstr;

constexpr Array kArray = {.columns = 4};
const std::string kDtrace = "[Debug]\naie_dtrace = true\n[AIE_dtrace_settings]\n";

// Each selection's tile and last metric, then the warnings; or the error.
std::string Read(const std::string& text) {
  const absl::StatusOr<Settings> settings = ReadXrtIni(Input::FromBytes("xrt.ini", text), kArray);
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
      "interface.s2mm1.running; ");
}

TEST(SettingsTest, TheDefaultIsPeakReadAndTheJsonWins) {
  EXPECT_THAT(Read("[Debug]\naie_dtrace=true"), testing::EndsWith("3,0 interface.mm2s1.stalled; "));
  EXPECT_EQ(Read(R"([Debug]
aie_dtrace = true
profiling_runtime_config = {"control_instrumentation": {"interface_tile": "off", "aie_tile": "compute_io_bound"}}
[AIE_dtrace_settings]
tile_based_interface_tile_metrics = all:ddr_bandwidth)"),
            "0,0 memory.lock_stall; ");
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
        R"({"control_instrumentation": {"mem_tile": "input_ports"}})",
        R"({"control_instrumentation": {"profile_runs": [{"interface_tile": "off"}]}})"}) {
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

TEST(SettingsTest, ProfileKeysPickTheModule) {
  EXPECT_EQ(
      Read("[Debug]\naie_profile=true\n[AIE_profile_settings]\ninterval_us=1\n"
           "tile_based_aie_metrics = {1,0}:{1,1}:s2mm_throughputs\n"
           "tile_based_aie_memory_metrics = {2,3}:s2mm_throughputs:1\n"),
      "1,0 core.s2mm0.stalled; 1,1 core.s2mm0.stalled; 2,3 memory.s2mm1.memory_backpressure; ");
}

TEST(SettingsTest, UntidyFilesGiveTheSame) {
  EXPECT_EQ(Read("\xef\xbb\xbfMy settings\r\n; note\r\n\r\n[ debug ]\r\n AIE_DTRACE = True # "
                 "on\r\n[aie_dtrace_settings]\r\n"
                 "Tile_Based_Interface_Tile_Metrics=\" 1 : DDR_BANDWIDTH ; \""),
            "1,0 interface.s2mm1.running; ");
}

TEST(SettingsTest, MistakesNameTheirLine) {
  const std::string key = kDtrace + "tile_based_interface_tile_metrics = ";
  EXPECT_THAT(Read(key + "all:ddr_bandwith"), HasSubstr("xrt.ini:4: unknown interface metric set"));
  EXPECT_THAT(Read(key + "9:ddr_bandwidth"), HasSubstr("xrt.ini:4: columns 9 to 9"));
  EXPECT_THAT(Read(key + "all:detailed_ddr_read_bandwidth:2"),
              HasSubstr("xrt.ini:4: cannot count"));
  EXPECT_THAT(Read(key + "all:detailed_ddr_read_bandwidth:0:1"),
              HasSubstr("only the first is planned"));
  EXPECT_EQ(Read(key), Read(kDtrace));
  EXPECT_THAT(Read("[Debug]\naie_dtrace = true\ntile_based_aie_metrics = off"),
              HasSubstr("xrt.ini:3: XRT ignores"));
  EXPECT_THAT(Read(kDtrace + "nonsense"), HasSubstr("xrt.ini:4: 'nonsense' is not"));
  EXPECT_THAT(Read(kDtrace + "a=1\nA=2"), HasSubstr("xrt.ini:5: 'a' is already set on line 4"));
  EXPECT_THAT(Read(kDtrace + "graph_based_aie_metrics = all"),
              HasSubstr("xrt.ini:4: 'graph_based"));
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
