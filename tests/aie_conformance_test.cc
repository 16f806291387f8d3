// Against the corpus: scripts from AMD's writer, published scripts and settings, and results in the
// real layout with synthetic values. Its SOURCES.md gives their origin and the formula below.

#include <map>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string InCorpus(std::string_view script) {
  return absl::StrCat("d='", Corpus(), "/aie'; ", script);
}

TEST(AieConformanceTest, OurScriptsEqualAmdsButForComments) {
  Out(R"(for i in {1..36}; do
      [[ ' 8 22 27 30 ' == *" $i "* ]] && echo SAVE_TIMESTAMPS $i || echo NOP; done >aie_runtime_control0.asm
    for i in {1..36}; do
      [[ ' 8 25 30 36 ' == *" $i "* ]] && echo SAVE_TIMESTAMPS $i || echo NOP; done >aie_runtime_control1.asm)");
  for (const auto& [file, sets] : std::map<std::string, std::string>{
           {"ddr_bandwidth", "ddr_bandwidth"},
           {"peak_read_bandwidth", "peak_read_bandwidth"},
           {"peak_write_bandwidth", "peak_write_bandwidth --uc 0,4"},
           {"detailed_ddr_read_bandwidth_ch0", "detailed_ddr_read_bandwidth:0 --uc 0 --uc 4"},
           {"detailed_ddr_write_bandwidth_ch1", "detailed_ddr_write_bandwidth:1"},
           {"peak_read_plus_compute_io_bound",
            "compute_io_bound --metric-set peak_read_bandwidth"}}) {
    EXPECT_EQ(Out(InCorpus(absl::StrCat(
                  "bare() { grep -vE '^ *(# [A-Za-z][^ ]* .*)?$'; }; bare <$d/generated/", file,
                  ".ct >theirs && ", "pmukit aie ct --columns 8 --metric-set ", sets,
                  " *.asm | bare | diff theirs - && grep -c METADATA theirs"))),
              "2\n")
        << file;
  }
}

TEST(AieConformanceTest, CheckFailsTheTwoKnownBugs) {
  for (const auto& [file, value] :
       std::map<std::string, std::string>{{"bug79", "0x00000905"}, {"bug57", "0x25230905"}}) {
    const Outcome outcome =
        Shell(InCorpus(absl::StrCat("pmukit aie check $d/generated/", file, "*")));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out,
                testing::ContainsRegex(":12: error: register 0x0003ff00 .* should be " + value));
  }
}

TEST(AieConformanceTest, CheckPassesCorrectAndPublishedScripts) {
  EXPECT_EQ(Out(InCorpus("for f in $d/generated/[dp]*.ct $d/ct/*.ct; do pmukit aie check $f || "
                         "echo failed >&2; done | grep -c ': 0 errors'")),
            "9\n");
  EXPECT_THAT(Out(InCorpus("pmukit aie explain $d/ct/bevformer_ve2.ct")),
              HasSubstr("(core.lock_stall and memory.s2mm0.memory_backpressure)"));
}

TEST(AieConformanceTest, ReportGivesTheDerivedFigures) {
  struct Case {
    std::string arguments;
    int intervals_of_uc0;
    int intervals_of_uc4;
  };
  const std::string script = " --ct $d/generated/peak_read_bandwidth.ct";
  for (const Case& one :
       {Case{"peak_read.py", 3, 3}, Case{"underscore_names.py", 3, 3},
        Case{"peak_read.json" + script, 3, 3}, Case{"peak_read_wrap_unfired.json" + script, 3, 2},
        Case{"coalesced_assembled.json" + script, 6, 5}}) {
    SCOPED_TRACE(one.arguments);
    const json channels =
        json::parse(Shell(InCorpus("pmukit aie report --format json $d/results/" + one.arguments))
                        .out)["channels"];
    ASSERT_EQ(channels.size(), 16);
    for (const json& channel : channels) {
      const int column = channel["column"];
      const int number = channel["channel"];
      const double running = (10000 * (column + 1)) + (1000 * number);
      EXPECT_EQ(channel["direction"], "read");
      EXPECT_EQ(channel["bytes"],
                8 * running * (column < 4 ? one.intervals_of_uc0 : one.intervals_of_uc4));
      EXPECT_NEAR(channel["average_gb_per_s"], 8 * running / 100e-6 / 1e9, 1e-9);
      EXPECT_NEAR(channel["efficiency"], running / (running + (4000 * (number + 1))), 1e-9);
    }
  }
  EXPECT_THAT(
      Shell(InCorpus("pmukit aie report $d/results/underscore_names.json --ct $d/generated/bug79*"))
          .err,
      HasSubstr("JSON lost"));
}

TEST(AieConformanceTest, PublishedControlCodeAndSettingsAreRead) {
  EXPECT_EQ(Out(InCorpus("pmukit aie ct $d/asm/*.asm | grep ^jprobe | tr , '\\n' | wc -l")),
            "55\n");
  EXPECT_THAT(Shell(InCorpus("pmukit aie plan --ini $d/ini/system_timeline.xrt.ini")).err,
              HasSubstr(":24: the metric set conflicts cannot be planned"));
  EXPECT_THAT(
      Out(InCorpus("grep -v conflicts $d/ini/system_timeline.xrt.ini | pmukit aie plan --ini -")),
      HasSubstr("core.program_flow"));
  for (const char* name : {"farrow_gmio", "ssr_fir"}) {
    EXPECT_THAT(
        Shell(InCorpus(absl::StrCat("pmukit aie plan --ini $d/ini/", name, ".xrt.ini"))).err,
        HasSubstr("asks for nothing"));
  }
}

}  // namespace
}  // namespace pmukit
