// Against the corpus: scripts from AMD's writer, published scripts and settings, and results in the
// real layout with synthetic values. Its SOURCES.md gives their origin and the formula below.

#include <fstream>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/family.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/plan.h"
#include "pmukit/aie/setup.h"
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
                  ".ct >theirs && ", "pmukit aie ct --device aie2ps --columns 8 --metric-set ",
                  sets, " *.asm | bare | diff theirs - && grep -c METADATA theirs"))),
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

TEST(AieConformanceTest, NewerScriptsAreUnderstoodInFull) {
  for (const char* name : {"anduril", "camo", "dfine"}) {
    const std::string path = absl::StrCat(" $d/newer/", name, ".ct");
    EXPECT_THAT(Out(InCorpus("pmukit aie check" + path)), testing::Not(HasSubstr("not checked")));
    const json explained = json::parse(Out(InCorpus("pmukit aie explain --format json" + path)));
    EXPECT_EQ(explained["device"], name == std::string("camo") ? "aie4" : "aie2ps");
    EXPECT_GE(explained["reads"].size(), 20);
    for (const json& read : explained["reads"]) EXPECT_TRUE(read["metric"].is_string()) << read;
  }
  const Outcome planted = Shell(InCorpus("pmukit aie check $d/newer/anduril_bad.ct"));
  EXPECT_EQ(planted.status, 1);
  EXPECT_THAT(planted.out, HasSubstr(":11: error: register 0x001b0f00 is 0x00000023"));

  const auto report = [](const std::string& script, const std::string& result) {
    return json::parse(
        Shell(InCorpus(absl::StrCat("cd $d/newer; pmukit aie report --format json --ct ", script,
                                    " ", result)))
            .out);
  };
  EXPECT_EQ(report("anduril.ct", "anduril.py")["channels"].size(), 8);
  // Its first counter moves 60000 in each of three intervals.
  EXPECT_EQ(report("camo.ct", "camo.json")["channels"][0]["bytes"], 3 * 60000 * 64);
}

TEST(AieConformanceTest, OurNewerSetsWriteWhatAmdsScriptsDo) {
  Out("echo SAVE_TIMESTAMPS >a.asm");
  const auto differences = [](const std::string& name, const std::string& pattern,
                              const std::string& options) {
    return Out(InCorpus(absl::StrCat("writes() { grep -o 'write_reg(", pattern,
                                     ".*' | sort; }; writes <$d/newer/", name,
                                     ".ct >theirs; test -s theirs && pmukit aie ct a.asm ", options,
                                     " | writes | comm -3 theirs -")));
  };
  EXPECT_EQ(differences("camo", "0x",
                        "--device aie4 --columns 3 --metric-set peak_read_bandwidth --metric-set "
                        "compute_io_bound"),
            "");
  // The blocks are left out of this, since AMD's also cover three lines that nothing drives.
  EXPECT_EQ(differences("dfine", "0x00004.\\(4[04][0-4]\\|1\\|7\\)",
                        "--device aie2ps --metric-set '{0,1}:lock_stall_causes'"),
            "");
}

// AMD's name for the event of a metric, as a pattern.
std::string PatternOf(const aie::Metric& metric, std::optional<int> slot) {
  using enum aie::Signal;
  const std::string name = absl::AsciiStrToUpper(NameOf(metric.signal));
  if (slot) return absl::StrCat(".*PORT_", name.substr(name.rfind('_') + 1), "_", *slot);
  if (metric.module == aie::Module::kMemory && IsCoreStall(metric.signal))
    return "BROADCAST_1[2-5]";
  if (metric.signal >= kLockAlone && metric.signal <= kLockBackpressure) return "COMBO_EVENT_[0-2]";
  if (metric.signal < kDmaActivity) {
    return absl::StrCat(
        "(NOC0_)?DMA_", metric.direction == aie::Direction::kMm2s ? "MM2S_" : "S2MM_",
        metric.module == aie::Module::kMemoryTile ? "SEL0" : absl::StrCat(metric.channel), "_",
        metric.signal == kLock ? "STALLED_LOCK(_ACQUIRE)?" : name);
  }
  if (name.starts_with("BANK"))
    return absl::StrReplaceAll(name, {{"BANK", "CONFLICT_DM_BANK_"}, {"_CONFLICT", ""}});
  if (name.starts_with("UC_")) {
    return absl::StrReplaceAll(name, {{"UC_", "UC_(DMA|CORE|CORE_AXIS)_"},
                                      {"REGISTER", "REG"},
                                      {"STARVATION", ".*STARVATION"},
                                      {"BACKPRESSURE", ".*BACKPRESSURE"}});
  }
  const std::map<aie::Signal, std::string> others = {{kDmaActivity, "(NOC0_)?GROUP_DMA_ACTIVITY"},
                                                     {kDmaGroup, "GROUP_DMA_ACTIVITY"},
                                                     {kTotal, "PC_RANGE_2_3"},
                                                     {kProgramFlow, "GROUP_PROGRAM_FLOW"},
                                                     {kLockGroup, "GROUP_LOCK"},
                                                     {kConflictGroup, "GROUP_MEMORY_CONFLICT"},
                                                     {kErrorGroup, "GROUP_ERRORS"},
                                                     {kWatchpointGroup, "GROUP_WATCHPOINT"},
                                                     {kFpZero, "INT_FP_0"},
                                                     {kFpTiny, "INT_FP_TINY"},
                                                     {kFpInfinity, "FP_INF"},
                                                     {kFpDivideByZero, "FP_DIV_BY_ZERO"}};
  if (others.contains(metric.signal)) return others.at(metric.signal);
  return "(INSTR_)?" + absl::StrReplaceAll(name, {{"INSTRUCTION_", ""}, {"EVENT", "EVENT_"}});
}

TEST(AieConformanceTest, EverySetHasTheEventNumbersOfAmdsDriver) {
  std::map<std::tuple<std::string, std::string, std::string>, std::string> names;
  std::set<std::string> devices;
  std::ifstream table(Corpus() + "/aie/trace/events.tsv");
  for (std::string device, module, number, name; table >> device >> module >> number >> name;) {
    names[{device, module, number}] = name;
    devices.insert(device);
  }
  devices.erase("device");
  ASSERT_GE(devices.size(), 4);
  for (const std::string& device : devices) {
    const aie::Array array = aie::Array::Usual(aie::ParseDevice(device).value());
    size_t counters = 0;
    for (const aie::MetricSet& set : aie::AllMetricSets()) {
      for (const std::optional<int> channel :
           {std::optional<int>(), std::optional(1), std::optional(3)}) {
        const aie::Selection selection = {
            MetricsOf(set, array.device, channel).value_or(std::vector<aie::Metric>()),
            {{0, 0}, {0, 0}}};
        const aie::Plan plan = MakePlan(array, {&selection, 1}).value_or(aie::Plan());
        aie::Setup setup(array);
        for (const aie::Write& write : plan.writes)
          setup.Write(write.address, write.value, write.mask);
        for (const aie::Counter& counter : plan.counters) {
          const aie::Measurement actual =
              setup.Measure({counter.tile, counter.metric.module, counter.index});
          const std::string& name = names[{device, std::string(NameOf(counter.metric.module)),
                                           absl::StrCat(actual.event.value_or(0))}];
          EXPECT_THAT(name, testing::MatchesRegex(PatternOf(counter.metric, actual.slot)))
              << device << " " << set.name;
          ++counters;
        }
      }
    }
    EXPECT_GT(counters, 80) << device;
  }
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
  EXPECT_EQ(Out(InCorpus("pmukit aie ct --device aie4 --columns 1 $d/asm/*.asm | grep ^jprobe | tr "
                         ", '\\n' | wc -l")),
            "55\n");
  EXPECT_THAT(Out(InCorpus("pmukit aie plan --columns 2 --ini $d/ini/system_timeline.xrt.ini")),
              testing::AllOf(HasSubstr("core.program_flow"), HasSubstr("memory.conflict_group")));
  for (const char* name : {"farrow_gmio", "ssr_fir"}) {
    EXPECT_THAT(
        Shell(InCorpus(absl::StrCat("pmukit aie plan --ini $d/ini/", name, ".xrt.ini"))).err,
        HasSubstr("asks for nothing"));
  }
}

}  // namespace
}  // namespace pmukit
