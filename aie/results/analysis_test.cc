#include "pmukit/aie/results/analysis.h"

#include <numeric>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/results/page.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/aie/results/test_results.h"

namespace pmukit::aie::test {
namespace {

using results::Analysis;
using results::Unit;
using results::Usage;
using testing::HasSubstr;

constexpr Unit kChannel1 = {.tile = {}, .channel = 1};

struct Outcome {
  Analysis analysis;
  std::string messages;

  const Usage& usage(const Unit& unit = {}) const { return analysis.totals().at(unit).usage; }
};

Outcome Analyse(const std::string& result, const std::string& set = "peak_read_bandwidth") {
  const ct::Script script =
      Must(ct::ParseScript(Input::FromBytes("s.ct", ScriptOf(PlanOf({set})))));
  Analysis analysis({.keep_intervals = true}, &script);
  const std::string error = ErrorOf(analysis.Add(Input::FromBytes("r", result)));
  return {analysis, error + absl::StrJoin(analysis.warnings(), "\n")};
}

// In step k, 1000 ticks pass, and read i counts (i + 1) * 100 cycles.
uint64_t Steady(int step, int read) {
  return static_cast<uint64_t>(step) * (read < 0 ? 1000 : (read + 1) * 100);
}

std::string Python(const std::string& samples) {
  const std::string script = ScriptOf(PlanOf({"mm2s0.running,mm2s0.stalled"}));
  const size_t start = script.find("# COUNTER_METADATA_BEGIN");
  return "import sys\nif __name__ == '__main__':\n  ts_start = 1\n" +
         script.substr(start, script.find("@blockclose") - start) + samples;
}

TEST(AnalysisTest, GivesBandwidthEfficiencyAndIntervals) {
  const Outcome outcome = Analyse(JsonOf(
      3, 4, [](int step, int read) { return Steady(read == 0 ? step * step : step, read); }));
  EXPECT_EQ(outcome.messages, "OK");
  EXPECT_EQ(outcome.usage().cycles(Signal::kRunning), 400);
  EXPECT_EQ(outcome.usage().efficiency(), 0.5);
  EXPECT_EQ(outcome.analysis.totals().at({}).busiest_share, 0.3);
  EXPECT_EQ(outcome.analysis.rates().GigabytesPerSecond(0.2), 2);
  EXPECT_EQ(*outcome.analysis.BusiestChannel(), kChannel1);
  EXPECT_EQ(*outcome.analysis.MostStalledChannel(), kChannel1);
  ASSERT_EQ(outcome.analysis.intervals().size(), 4);
  EXPECT_EQ(outcome.analysis.intervals()[1].start, 1000);
  EXPECT_DOUBLE_EQ(outcome.analysis.intervals()[1].usage.efficiency().value(), 0.6);
}

TEST(AnalysisTest, FindsEachOfManyReadsInAnyOrder) {
  const ct::Script script = Must(
      ct::ParseScript(Input::FromBytes("s.ct", ScriptOf(PlanOf({"peak_read_bandwidth"}, 12)))));
  std::string reversed;
  for (const int step : {0, 1}) {
    absl::StrAppend(&reversed, step == 0 ? "{" : ",", "\"probe", step, "\": {");
    for (int read = 47; read >= 0; --read) {
      absl::StrAppend(&reversed, "\"_", read, "\": ", step * read, ",");
    }
    absl::StrAppend(&reversed, "\"ts_0\": ", step * 1000, "}");
  }
  Analysis analysis({}, &script);
  Must(analysis.Add(Input::FromBytes("r", reversed + "}")));
  for (int column = 0; column < 12; ++column) {
    const Usage& usage = analysis.totals().at({.tile = {column, 0}}).usage;
    EXPECT_EQ(usage.cycles(Signal::kRunning), 4 * column);
  }
}

TEST(AnalysisTest, SurvivesWrapsLongGapsAndProbesOutOfOrder) {
  const Outcome wrapped =
      Analyse(JsonOf(4, 4, [](int step, int read) { return Steady(step, read) - 150; }));
  const Outcome shuffled = Analyse(
      JsonOf(4, 4, [](int step, int read) { return Steady((step + 2) * 3 % 4, read) - 150; }));
  for (const Outcome* outcome : {&wrapped, &shuffled}) {
    EXPECT_EQ(outcome->messages, "OK");
    EXPECT_EQ(outcome->usage().elapsed(), 3000);
    EXPECT_EQ(outcome->usage().cycles(Signal::kRunning), 300);
  }
  const Outcome slow =
      Analyse(JsonOf(4, 4, [](int step, int read) { return 3'000'000 * Steady(step, read); }));
  EXPECT_EQ(slow.usage().elapsed(), 9'000'000'000);
  EXPECT_EQ(slow.usage(kChannel1).cycles(Signal::kStalled), 3'600'000'000);
}

TEST(AnalysisTest, TakesTheDeviceThatItsScriptRecords) {
  const std::string text = ScriptOf(PlanOf({"mm2s0.running"}, 1, Device::kAie2p));
  const ct::Script script = Must(ct::ParseScript(Input::FromBytes("s.ct", text)));
  EXPECT_EQ(Analysis({}, &script).rates().stream_bytes, 4);
  EXPECT_THAT(Analysis({}, &script).warnings(), testing::IsEmpty());
  EXPECT_EQ(Analysis({.array = Array()}, &script).rates().stream_bytes, 8);
}

TEST(AnalysisTest, SkipsProbesThatNeverFired) {
  const Outcome outcome = Analyse(JsonOf(
      4, 4, [](int step, int read) { return step % 3 == 0 ? 0xfbadcafe : Steady(step, read); }));
  EXPECT_EQ(outcome.usage().elapsed(), 1000);
  EXPECT_THAT(outcome.messages, HasSubstr("2 of its probes never fired"));
}

TEST(AnalysisTest, AddsCoalescedRunsWithoutTheGapsBetweenThem) {
  const std::string run = JsonOf(3, 4, Steady);
  const Outcome outcome = Analyse(absl::StrCat(R"({"run 0": )", run, R"(, "run 1": )", run, "}"));
  EXPECT_EQ(outcome.analysis.runs(), 2);
  EXPECT_EQ(outcome.usage().cycles(Signal::kRunning), 400);
  EXPECT_EQ(results::internal::HistoryOf(outcome.analysis).ticks(), 4000);
}

TEST(AnalysisTest, SetsComputeAgainstStalls) {
  const Outcome outcome = Analyse(
      JsonOf(2, 6, [](int step, int read) { return step * (read <= 0 ? 1000 : 10 * read); }),
      "compute_io_bound");
  const Usage& core = outcome.usage({{0, 3}, false, Module::kCore});
  EXPECT_EQ(core.stall_cycles(), 20 + 30 + 40 + 50);
  EXPECT_EQ(core.compute_cycles(), 860);
}

TEST(AnalysisTest, TheGroupOfStallsCountsEachCycleOnce) {
  constexpr int kCounts[] = {1000, 1000, 450, 400, 400, 100, 300};
  const Outcome outcome =
      Analyse(JsonOf(2, 6, [&](int step, int read) { return step * kCounts[read + 1]; }),
              "compute_io_bound");
  EXPECT_EQ(outcome.usage({{0, 3}, false, Module::kCore}).compute_cycles(), 550);
  EXPECT_THAT(RenderReport(outcome.analysis, ReportFormat::kText),
              HasSubstr("row 3: 45.0% of the time"));
}

TEST(AnalysisTest, ReadsPythonAsTextWithOrWithoutNames) {
  const std::string samples =
      "ts_0 = 10\r\n_0 = 0\r\n_1 = 0\r\nprint('x = 1')\nts_0 = 20\n_0 = 6\n_1 = 2\nts_end = "
      "30\nsys.exit(0)  # done\nelapsed = 3\n";
  for (const std::string& text :
       {samples, absl::StrReplaceAll(samples, {{"\n_0", "\n_"}, {"\n_1", "\n_"}})}) {
    Analysis analysis({}, nullptr);
    Must(analysis.Add(Input::FromBytes("r", Python(text))));
    EXPECT_DOUBLE_EQ(analysis.totals().at({}).usage.efficiency().value(), 0.75);
  }
  EXPECT_THAT(Analyse(Python("ts_0 = 10\n_0 = 0\n_1 = 1")).messages, HasSubstr("cut off"));
}

// The Python result of a script, which keeps its block of comments.
std::string PythonOf(const std::string& script, const std::string& samples) {
  const size_t start = script.find("@blockopen") + 10;
  return "if __name__ == '__main__':" + script.substr(start, script.find("@blockclose") - start) +
         samples + "sys.exit(0)\n";
}

Outcome AnalyseWith(const std::string* script, const std::string& result) {
  std::optional<ct::Script> parsed;
  if (script != nullptr) parsed = Must(ct::ParseScript(Input::FromBytes("s.ct", *script)));
  Analysis analysis({}, parsed ? &*parsed : nullptr);
  const std::string error = ErrorOf(analysis.Add(Input::FromBytes("r", result)));
  return {analysis, error + absl::StrJoin(analysis.warnings(), "\n")};
}

TEST(AnalysisTest, AControllerThatFiredOnceOrNeverLeavesTheTotalUnknown) {
  const ct::ControlCode files[] = {{"aie_runtime_control0.asm", {8, 22}},
                                   {"aie_runtime_control1.asm", {8, 22}}};
  const std::string script = Must(ct::WriteScript(PlanOf({"mm2s0.running"}, 6), files));
  const std::string first = R"({"a": {"ts_0": 0, "_0": 0, "_1": 0, "_2": 0, "_3": 0},
      "b": {"ts_0": 1000, "_0": 100, "_1": 100, "_2": 100, "_3": 100})";
  const std::string once = R"(, "c": {"ts_1": 0, "_0": 0, "_1": 0})";
  for (const std::string& rest :
       {std::string(), once, once + R"(, "d": {"ts_1": 4222470910, "_0": 0, "_1": 0})"}) {
    const Outcome outcome = AnalyseWith(&script, first + rest + "}");
    EXPECT_THAT(outcome.messages, HasSubstr("probe with ts_1 (aie_runtime_control1.asm:uc4) fired, "
                                            "so the counters of columns 4 to 5 are missing"));
    const nlohmann::json report =
        nlohmann::json::parse(RenderReport(outcome.analysis, ReportFormat::kJson));
    EXPECT_EQ(report["channels"].size(), 6);
    EXPECT_EQ(report["channels"][5]["bytes"], nullptr);
    EXPECT_EQ(report["missing_probes"][0]["columns"], nlohmann::json({4, 5}));
    const nlohmann::json& total = report["totals"][0];
    EXPECT_EQ(total["channel_count"], 6);
    EXPECT_EQ(total["average_gb_per_s"], nullptr);
    EXPECT_EQ(total["peak_interval_gb_per_s"], nullptr);
    EXPECT_EQ(total["measured_gb_per_s"], 4);
    EXPECT_THAT(RenderReport(outcome.analysis, ReportFormat::kText),
                HasSubstr("10.0% of its port's limit; of the measured channels only\n"));
  }
  const std::string whole = first + once + R"(, "d": {"ts_1": 1000, "_0": 500, "_1": 500}})";
  const Outcome outcome =
      AnalyseWith(&script, absl::StrCat(R"({"run 1": )", first, R"(}, "run 2": )", whole, "}"));
  EXPECT_THAT(outcome.messages, HasSubstr("fired in 1 of 2 runs"));
  EXPECT_THAT(
      RenderReport(outcome.analysis, ReportFormat::kText),
      testing::AllOf(HasSubstr("14 GB/s, 14 at the peak"), HasSubstr("its port's limit\n")));
}

TEST(AnalysisTest, ReadsTheListOfAReadMem) {
  const std::string script =
      absl::StrReplaceAll(ScriptOf(PlanOf({"mm2s0.running,mm2s0.stalled,mm2s0.lock"})),
                          {{"_0 = read_reg(0x0000031020)\n    _1 = read_reg(0x0000031024)",
                            "both = read_mem(0x31020, 2)"}});
  const std::string python = PythonOf(script, R"(ts_0 = 0
      both = "[0x00000000, 0x00000000]"
      _2 = 0
      ts_0 = 100
      both = "[0x00000030, 0x00000010]"
      _2 = 5
      )");
  const std::string json = R"({"a": {"ts_0": 0, "both": [0, 0], "_2": 0, "other": [7]},
                               "b": {"_2": 5, "both": [48, 16], "ts_0": 100}})";
  for (const Outcome& outcome :
       {AnalyseWith(&script, json), AnalyseWith(&script, python), AnalyseWith(nullptr, python)}) {
    EXPECT_EQ(outcome.messages, "OK");
    EXPECT_DOUBLE_EQ(outcome.usage().efficiency().value(), 0.75);
    EXPECT_EQ(outcome.usage().cycles(Signal::kLock), 5);
  }
  EXPECT_THAT(AnalyseWith(&script, absl::StrReplaceAll(json, {{", 16", ""}})).messages,
              HasSubstr("lacks its read both[1]"));
}

TEST(AnalysisTest, ASwappedMaskIsReportedAsWhatItCounts) {
  const std::string right = ScriptOf(PlanOf({"interface.input_throughputs"}));
  const std::string old =
      absl::StrReplaceAll(right, {{"0x00500000", "0x00041000"}, {"dma_stalls", "dma_activity"}});
  const std::string samples = "ts_0 = 0\n_0 = 0\n_1 = 0\nts_0 = 1000\n_0 = 100\n_1 = 200\n";
  for (const Outcome& outcome :
       {AnalyseWith(&old, JsonOf(2, 2, Steady)), AnalyseWith(nullptr, PythonOf(old, samples))}) {
    EXPECT_THAT(outcome.messages, HasSubstr("swapped between input and output"));
    EXPECT_EQ(outcome.usage().cycles(Signal::kRunning), 200);
    EXPECT_EQ(StalledShare(outcome.usage({.tile = {}, .direction = Direction::kS2mm})), 0.1);
  }
  const Outcome mended = AnalyseWith(nullptr, PythonOf(right, samples));
  EXPECT_EQ(mended.messages, "OK");
  EXPECT_EQ(StalledShare(mended.usage()), 0.1);
}

TEST(AnalysisTest, NeverTakesTheDefaultDeviceAgainstTheEvidence) {
  const auto bare = [](const std::string& text) {
    return absl::StrReplaceAll(text, {{"# Counters of", "#"}});
  };
  const std::string aie4 = ScriptOf(PlanOf({"compute_io_bound"}, 1, Device::kAie4));
  std::string samples;
  for (const char* time : {"0", "9"})
    samples += absl::StrCat("ts_0 = ", time, "\n_=0\n_=0\n_=0\n_=0\n_=0\n_=0\n_=0\n_=0\n");
  const std::string without_comment = bare(aie4);
  for (const Outcome& outcome : {AnalyseWith(&without_comment, JsonOf(2, 8, Steady)),
                                 AnalyseWith(nullptr, PythonOf(aie4, samples)),
                                 AnalyseWith(nullptr, PythonOf(without_comment, samples))}) {
    EXPECT_EQ(outcome.analysis.device(), Device::kAie4);
    EXPECT_THAT(outcome.messages, HasSubstr("1250 MHz is assumed"));
  }
  const std::string alien =
      absl::StrReplaceAll(bare(ScriptOf(PlanOf({"mm2s0.running"}))), {{"0031020", "0055020"}});
  EXPECT_THAT(AnalyseWith(&alien, JsonOf(2, 1, Steady)).messages,
              HasSubstr("no device that pmukit knows"));
  EXPECT_THAT(AnalyseWith(nullptr, Python("ts_0 = 1\n_0 = 0\n_1 = 0\nsys.exit(0)")).messages,
              HasSubstr("aie2ps is assumed"));
}

TEST(AnalysisTest, SaysWhenJsonLostCounters) {
  const Outcome outcome = Analyse(absl::StrReplaceAll(JsonOf(2, 1, Steady), {{"\"_0\"", "\"_\""}}));
  EXPECT_THAT(outcome.messages, HasSubstr("JSON lost every counter but"));
  EXPECT_EQ(outcome.analysis.totals().size(), 1);
  EXPECT_EQ(outcome.usage(kChannel1).cycles(Signal::kStalled), 100);
  EXPECT_EQ(outcome.usage(kChannel1).cycles(Signal::kRunning), std::nullopt);
}

TEST(AnalysisTest, TakesKeysInAnyOrder) {
  EXPECT_EQ(Analyse(R"({"a": {"_1": 0, "_0": 0, "ts_0": 5}, "b": {"_1": 1, "_0": 7, "ts_0": 15}})",
                    "mm2s0.running,mm2s0.stalled")
                .usage()
                .cycles(Signal::kRunning),
            7);
}

TEST(AnalysisTest, SkipsATitleAboveJson) {
  for (const std::string title :
       {"// run 3\n", "[INFO] size = 4\r\n\r\n  ", "/* a\n * b */\n", "xclbin {3f2a-11}\n"}) {
    const Outcome outcome = Analyse(title + JsonOf(3, 4, Steady));
    EXPECT_EQ(outcome.messages, "OK") << title;
    EXPECT_EQ(outcome.usage().cycles(Signal::kRunning), 200);
  }
  for (const std::string& text :
       {"result = " + JsonOf(3, 4, Steady), JsonOf(3, 4, Steady).substr(1)}) {
    EXPECT_THAT(Analyse(text).messages, HasSubstr("no line starts a JSON one"));
  }
  EXPECT_THAT(Analyse("A title\n{\n?").messages, HasSubstr("r:3: not valid JSON"));
}

TEST(AnalysisTest, MistakesNameTheirLine) {
  const std::string good = JsonOf(2, 4, Steady);
  EXPECT_THAT(Analyse(good.substr(0, 60)).messages, HasSubstr("r:5: not valid JSON"));
  EXPECT_THAT(Analyse(JsonOf(2, 3, Steady)).messages, HasSubstr("r:10: ts_0 lacks its read _3"));
  EXPECT_THAT(Analyse(JsonOf(2, 5, Steady)).messages, HasSubstr("r:12: ts_0 has 5 reads, not 4"));
  for (const char* bad : {"-1", "1.5", "\"7\"", "4294967296"}) {
    EXPECT_THAT(Analyse(absl::StrReplaceAll(good, {{"400", bad}})).messages,
                HasSubstr("'_3' is not a whole number"))
        << bad;
  }
  EXPECT_THAT(Analyse(absl::StrReplaceAll(good, {{"ts_0", "ts_7"}})).messages,
              HasSubstr("no counters are known for ts_7"));
  EXPECT_THAT(Analyse(absl::StrReplaceAll(good, {{"400", "90000"}})).messages,
              HasSubstr("faster than the clock"));
  EXPECT_THAT(ErrorOf(Analysis({}, nullptr).Add(Input::FromBytes("r", good))), HasSubstr("--ct"));
}

TEST(AnalysisTest, WarnsOfWhatTheScriptOrTheResultLacks) {
  const auto with = [](std::string_view right, std::string_view wrong, const std::string& result) {
    const std::string text = ScriptOf(PlanOf({"peak_read_bandwidth"}));
    const ct::Script script = Must(
        ct::ParseScript(Input::FromBytes("s.ct", absl::StrReplaceAll(text, {{right, wrong}}))));
    Analysis analysis({}, &script);
    Must(analysis.Add(Input::FromBytes("r", result)));
    return Outcome{analysis, absl::StrJoin(analysis.warnings(), "\n")};
  };
  const Outcome twice =
      with(" _0 =", " _1 =", absl::StrReplaceAll(JsonOf(2, 4, Steady), {{"\"_0\"", "\"x\""}}));
  EXPECT_THAT(twice.messages, HasSubstr("JSON lost 1 of the reads"));
  EXPECT_EQ(twice.usage().cycles(Signal::kRunning), std::nullopt);
  EXPECT_EQ(twice.usage().cycles(Signal::kStalled), 200);
  EXPECT_THAT(with("0x87878686", "0x0", JsonOf(2, 4, Steady)).messages,
              HasSubstr("2 of the reads are of counters that the script never sets up"));
  EXPECT_THAT(
      with("\nend\n",
           "\njprobe:b.asm:uc4:line1\n{\nts_9 = timestamp32()\n_0 = read_reg(0x31020)\n}\nend\n",
           JsonOf(2, 4, Steady))
          .messages,
      HasSubstr("no probe with ts_9 (b.asm:uc4) fired"));
}

TEST(AnalysisTest, AResultOfAnotherScriptDoesNotTakeItsDevice) {
  const std::string text = ScriptOf(PlanOf({"peak_read_bandwidth"}, 1, Device::kAie4));
  const ct::Script script = Must(ct::ParseScript(Input::FromBytes("s.ct", text)));
  const std::string python = Python("ts_0 = 10\n_0 = 0\n_1 = 0\nsys.exit(0)\n");
  EXPECT_THAT(
      ErrorOf(Analysis({}, &script).Add(Input::FromBytes("r", python))),
      HasSubstr("would be read as of aie2ps, but the script or an earlier result is of aie4"));
}

TEST(AnalysisTest, NoticesOtherFiles) {
  const std::string python = Python("ts_0 = 10\n_0 = 0\n_1 = 0\nsys.exit(0)\n");
  EXPECT_THAT(Analyse(python).messages, HasSubstr("of another script"));
  const std::string json = JsonOf(2, 4, Steady);
  for (const std::string& two :
       {python + python, python + json, python + "ts_0 = 20\n", "sys.exit(0)\n" + json}) {
    EXPECT_THAT(Analyse(two).messages, HasSubstr("a second result starts here"));
  }
  EXPECT_EQ(Analyse(R"({"name": 1})").messages, "r:1: this holds no sample of the script's probes");
}

TEST(PageTest, TextStaysText) {
  const std::string page =
      HtmlPage(Analyse(JsonOf(3, 4, Steady)).analysis, "</title><script>", "a & <b>");
  EXPECT_THAT(page, testing::Not(HasSubstr("</title><script")));
  EXPECT_THAT(page, HasSubstr("a &amp; &lt;b&gt;"));
  EXPECT_THAT(page, HasSubstr("running 3 GB/s"));  // 300 / 1000 of 10 GB/s.
}

TEST(HistoryTest, ATrackIsBoundedAndKeepsItsPeakAndItsSum) {
  results::internal::Track track;
  for (uint64_t i = 0; i < 100'000; ++i) track.Add({100 * i, 100 * (i + 1), i == 777 ? 95.0 : 1.0});
  EXPECT_LE(track.pieces().size(), 1024);
  EXPECT_EQ(track.peak(), 0.95);
  double cycles = 0;
  for (const auto& piece : track.pieces()) cycles += piece.cycles;
  EXPECT_EQ(cycles, 99'999 + 95);
}

TEST(HistoryTest, ATrackMergesItsEndAsMuchAsItsBeginning) {
  for (const uint64_t steps : {1025, 1500, 5000, 70'001}) {
    results::internal::Track track;
    for (uint64_t i = 0; i < steps; ++i) track.Add({100 * i, 100 * (i + 1), i == 777 ? 95.0 : 1.0});
    const auto pieces = track.pieces();
    EXPECT_GE(pieces.size(), 384);
    EXPECT_EQ(pieces[pieces.size() - 2].measured, pieces[0].measured) << steps;
    EXPECT_EQ(track.highest().peak_start, 77'700);
  }
}

TEST(HistoryTest, ASumCoversOnlyTheTimeThatAllItsChannelsDo) {
  results::internal::History history;
  history.Add({}, Signal::kRunning, {{{0, 100, 10}, {100, 200, 50}}});
  history.Add(kChannel1, Signal::kRunning, {{{50, 150, 20}}});
  history.EndRun(200);
  history.Add({}, Signal::kRunning, {{{200, 300, 10}}});
  history.EndRun(100);
  const auto pieces = history.SumOf({Module::kInterface, Direction::kMm2s})->pieces();
  ASSERT_EQ(pieces.size(), 2);
  EXPECT_EQ(pieces[0].start, 50);
  EXPECT_DOUBLE_EQ(pieces[0].share(), 0.1 + 0.2);
  EXPECT_EQ(pieces[1].end, 150);
  EXPECT_DOUBLE_EQ(pieces[1].share(), 0.5 + 0.2);
}

}  // namespace
}  // namespace pmukit::aie::test
