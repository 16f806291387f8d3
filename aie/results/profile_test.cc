// aie_profile's CSV, in the layout of XDP's writer. All counts are synthetic.

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::results {
namespace {

using testing::HasSubstr;

constexpr char kHeader[] =
    "HEADER\nFile Version: 1.2\nTarget device: edge\nHardware generation: 2\n"
    "Clock frequency (MHz): 1000\n\nMETRIC_SETS\n# AIE tile core module metric "
    "sets:\n5,1,heat_map\n"
    "7,0,aie_trace\n\nMETRIC_DATA\n";
constexpr char kColumns[] = "timestamp,column,row,start,end,reset,value,timer,payload,\n";

constexpr int kChannel = 1 << 7;
constexpr int kMaster = 1 << 8;

struct Polled {
  int column;
  int row;
  int event;
  int payload;
  uint32_t step;  // In each interval of 1000 cycles.
};

// Three polls. The counters wrap between the first two.
std::string Rows(const std::vector<Polled>& counters, bool has_timer = true) {
  std::string text;
  for (uint32_t poll = 0; poll < 3; ++poll) {
    for (const Polled& one : counters) {
      absl::StrAppend(&text, 1.5 + (poll * 0.001), ",", one.column, ",", one.row, ",", one.event,
                      ",", one.event, ",0,", (one.step * poll) - 1, ",",
                      has_timer ? 5'000'000'000 + (poll * 1000) : 0, ",", one.payload, ",\n");
    }
  }
  return text;
}

// The same design in either numbering. `bases` are those of memory, interface and memory tile.
std::string Design(std::array<int, 3> bases) {
  const auto [memory, interface, memory_tile] = bases;
  return Rows({{5, 1, 28, 0, 900},                                   // Active.
               {5, 1, 22, 0, 300},                                   // Stalled.
               {5, 1, memory + 76, 0, 7},                            // Conflicts.
               {6, 0, interface + 78, kChannel | kMaster | 1, 500},  // Running.
               {6, 0, interface + 79, kChannel | kMaster | 1, 250},  // Stalled.
               {6, 0, interface + 82, 3, 100},                       // Running, on a stream.
               {6, 1, memory_tile + 80, kChannel | 4, 200},          // Running.
               {6, 1, memory_tile + 35, kChannel | 4, 40}});         // MM2S waits for a lock.
}
const std::string kNew = absl::StrCat(kHeader, kColumns, Design({1000, 2000, 3000}));

Analysis Analyse(const std::string& text, const AnalysisOptions& options = {}) {
  Analysis analysis(options, nullptr);
  Must(analysis.Add(Input::FromBytes("p.csv", text)));
  return analysis;
}

std::string ReportOf(const std::string& text) {
  return RenderReport(Analyse(text, {.keep_intervals = true}), ReportFormat::kJson);
}
std::string Refused(const std::string& text) {
  return ErrorOf(Analysis({}, nullptr).Add(Input::FromBytes("p.csv", text)));
}
std::string WarningsOf(const Analysis& analysis) {
  return absl::StrJoin(analysis.warnings(), "\n");
}

TEST(ProfileTest, GivesBandwidthStallsAndUse) {
  const Analysis analysis = Analyse(kNew);
  EXPECT_EQ(WarningsOf(analysis), "");
  EXPECT_EQ(analysis.device(), Device::kAie2);
  EXPECT_EQ(analysis.rates().GigabytesPerSecond(0.5), 2);
  const auto usage = [&](const Unit& unit) { return analysis.totals().at(unit).usage; };
  const Usage core = usage({{5, 4}, false, Module::kCore});
  EXPECT_EQ(BusyShare(core), 0.6);
  EXPECT_EQ(core.cycles(Signal::kConflictGroup), 14);
  const Usage write = usage({{6, 0}, true, Module::kInterface, Direction::kS2mm, 1});
  EXPECT_EQ(write.share(Signal::kRunning), 0.5);
  EXPECT_EQ(StalledShare(write), 0.25);
  EXPECT_EQ(
      usage({{6, 0}, true, Module::kInterface, Direction::kMm2s, 3, true}).cycles(Signal::kRunning),
      200);
  EXPECT_EQ(usage({{6, 2}, true, Module::kMemoryTile, Direction::kMm2s, 4}).share(Signal::kLock),
            0.04);
  EXPECT_EQ(analysis.totals().size(), 4);
  EXPECT_EQ(Analyse(kNew, {.clock_mhz = 1250}).rates().clock_mhz, 1250);
}

TEST(ProfileTest, WarnsOfPollsTooFarApartForTheCounters) {
  const std::string rows =
      "0,6,0,2078,2078,0,0,1000,128,\n5000,6,0,2078,2078,0,9,5000001000,128,\n";
  EXPECT_THAT(WarningsOf(Analyse(absl::StrCat(kHeader, kColumns, rows))),
              HasSubstr("over 2^32 cycles apart in 1 of its steps"));
}

TEST(ProfileTest, LeavesOutTheStepInWhichACounterWasReset) {
  // The second reset comes so late in the counter's lap that it seems under twice too fast.
  for (const uint32_t first : {0U, UINT32_MAX - 3'000'000}) {
    std::string text = absl::StrCat(kHeader, kColumns);
    uint32_t poll = 0;
    for (const uint32_t value : {first, first + 800'000, first + 1'600'000, 100'000U, 900'000U}) {
      ++poll;
      absl::StrAppend(&text, poll, ",6,0,2078,2078,0,", value, ",", poll * 1'000'000, ",128,\n",
                      poll, ",6,0,2079,2079,0,", poll * 1000, ",", poll * 1'000'000, ",128,\n");
    }
    const nlohmann::json report = nlohmann::json::parse(ReportOf(text));
    EXPECT_EQ(report["channels"][0]["bytes"], 3 * 800'000 * 4);
    EXPECT_EQ(report["channels"][0]["stalled_cycles"], 3000);
    EXPECT_EQ(report["channels"][0]["average_gb_per_s"], 3.2);
    EXPECT_EQ(report["totals"][0]["peak_interval_gb_per_s"], 3.2);
    EXPECT_EQ(report["intervals"].size(), 3);
    EXPECT_THAT(report["warnings"].dump(), HasSubstr("in 1 of its steps"));
  }
}

TEST(ProfileTest, GivesTheBoundsOfStallsThatCanOverlap) {
  const auto report_of = [](const std::vector<Polled>& counters) {
    return nlohmann::json::parse(ReportOf(absl::StrCat(kHeader, kColumns, Rows(counters))));
  };
  const nlohmann::json over = report_of({{0, 0, 23, 0, 400},
                                         {0, 0, 24, 0, 400},
                                         {0, 0, 25, 0, 100},
                                         {0, 0, 26, 0, 300},
                                         {0, 0, 28, 0, 900}});
  EXPECT_EQ(over["cores"][0]["stalled_share"], nullptr);
  EXPECT_EQ(over["cores"][0]["busy_share"], nullptr);
  EXPECT_EQ(over["cores"][0]["stalled_share_min"], 0.4);
  EXPECT_EQ(over["cores"][0]["stalled_share_max"], 0.9);
  EXPECT_THAT(report_of({{0, 0, 23, 0, 100},
                         {0, 0, 24, 0, 200},
                         {0, 0, 25, 0, 0},
                         {0, 0, 26, 0, 0}})["most_stalled_core"]
                  .dump(),
              HasSubstr("between 20.0% and 30.0%"));
  EXPECT_THAT(report_of({{0, 0, 23, 0, 0},
                         {0, 0, 24, 0, 200},
                         {0, 0, 25, 0, 0},
                         {0, 0, 26, 0, 0}})["most_stalled_core"]
                  .dump(),
              HasSubstr("row 3: 20.0% of the time"));
  const auto with_kinds = [&](uint32_t memory_stalls) {
    return report_of({{0, 0, 23, 0, memory_stalls},
                      {0, 0, 24, 0, 200},
                      {0, 0, 25, 0, 0},
                      {0, 0, 26, 0, 0},
                      {0, 0, 28, 0, 900}});
  };
  const nlohmann::json two = with_kinds(100);
  for (const char* key : {"stalled_share", "busy_share", "stall_cycles", "compute_cycles"})
    EXPECT_EQ(two["cores"][0].at(key), nullptr) << key;
  EXPECT_EQ(two["most_stalled_core"].at("share"), nullptr);
  const nlohmann::json one = with_kinds(0);
  EXPECT_EQ(one["cores"][0]["stalled_share"], 0.2);
  EXPECT_EQ(one["cores"][0]["busy_share"], 0.7);
  EXPECT_EQ(one["most_stalled_core"]["share"], 0.2);
  EXPECT_THAT(report_of({{0, 0, 26, 0, 200}})["most_stalled_core"].dump(),
              HasSubstr("between 20.0% and 100.0%"));
  // A channel waits for a lock, and for memory.
  const nlohmann::json channel =
      report_of({{0, 0, 2028, kChannel, 700}, {0, 0, 2036, kChannel, 600}})["most_stalled"];
  EXPECT_THAT(channel.dump(), HasSubstr("between 70.0% and 100.0%"));
  EXPECT_EQ(channel.at("share"), nullptr);
}

TEST(ProfileTest, SaysWhenTotalsAreOfOtherChannels) {
  const Analysis one = Analyse(kNew);
  const std::string other = absl::StrCat(
      kHeader, kColumns, Rows({{7, 0, 2078, kChannel, 500}, {8, 0, 2078, kChannel, 500}}));
  EXPECT_THAT(RenderComparison(one, Analyse(other), ReportFormat::kText),
              testing::ContainsRegex("Total read covers +1 -> 2 channels"));
  Analysis both = one;
  Must(both.Add(Input::FromBytes("q.csv", other)));
  EXPECT_THAT(WarningsOf(both), HasSubstr("q.csv: it has channels or tiles that the earlier"));
}

TEST(ProfileTest, TheOldNumberingGivesTheSame) {
  for (const char* header :
       {"Target device: edge\nHardware generation: 2\nClock frequency (MHz): 1000\n",
        "HEADER\nFile Version,1\nHardware generation,2\nClock frequency "
        "(MHz),1000\nMETRIC_DATA\n"}) {
    EXPECT_EQ(ReportOf(absl::StrCat(header, kColumns, Design({128, 256, 384}))), ReportOf(kNew));
  }
  const Analysis oldest =
      Analyse(absl::StrCat(kColumns, Rows({{1, 0, 256 + 75, kMaster | 2, 10}})));
  EXPECT_EQ(NameOf(oldest.totals().begin()->first), "column 1 write stream 2");
  EXPECT_THAT(WarningsOf(oldest),
              testing::AllOf(HasSubstr("aie1 is assumed"), HasSubstr("records no clock")));
}

TEST(ProfileTest, UntidyFilesGiveTheSame) {
  for (const std::string& text :
       {"\xef\xbb\xbfRun 3, with timestamps\r\n" + absl::StrReplaceAll(kNew, {{"\n", "\r\n"}}),
        absl::StrReplaceAll(kNew, {{",", ";"}, {".", ","}}),
        absl::StrReplaceAll(kNew, {{",", "\t"}}), absl::StrReplaceAll(kNew, {{",\n", "\n,,,\n"}}),
        absl::AsciiStrToUpper(absl::StrReplaceAll(kNew, {{",", " , "}})),
        kNew.substr(0, kNew.size() - 1)}) {
    EXPECT_EQ(ReportOf(text), ReportOf(kNew)) << text;
  }
}

TEST(ProfileTest, KnowsThePluginsQuirks) {
  const Analysis analysis = Analyse(
      absl::StrCat(kHeader, kColumns,
                   Rows({{0, 0, 2013, kChannel | 1, 10},          // The DMA group of an input set.
                         {5, 1, 75, kChannel | kMaster | 1, 20},  // In a core, this bit means MM2S.
                         {7, 0, 75, kChannel, 30},
                         {7, 0, 79, kChannel, 40},  // The two trace ports.
                         {0, 0, 3600, 0, 1},
                         {0, 0, 4016, 0, 1}})));
  const auto cycles = [&](const Unit& unit, Signal signal) {
    return analysis.totals().at(unit).usage.cycles(signal);
  };
  EXPECT_EQ(cycles({{0, 0}, true, Module::kInterface, Direction::kS2mm, 1}, Signal::kDmaActivity),
            20);
  EXPECT_EQ(cycles({{5, 4}, true, Module::kCore, Direction::kMm2s, 1}, Signal::kRunning), 40);
  EXPECT_EQ(cycles({{7, 3}, false, Module::kCore}, Signal::kMemoryTraceRunning), 60);
  EXPECT_EQ(cycles({{7, 3}, false, Module::kCore}, Signal::kTraceRunning), 80);
  EXPECT_THAT(WarningsOf(analysis), testing::AllOf(HasSubstr("2 of the counters are left out"),
                                                   HasSubstr("mask of the other direction")));
}

TEST(ProfileTest, DoesWithoutTimersAndWithOnePoll) {
  const Analysis timed =
      Analyse(absl::StrCat(kHeader, kColumns, Rows({{0, 0, 2078, kChannel, 500}}, false)));
  EXPECT_EQ(timed.totals().at({}).usage.share(Signal::kRunning), 0.5);
  EXPECT_THAT(WarningsOf(timed), HasSubstr("the host's coarser timestamps"));

  const Analysis once = Analyse(
      absl::StrCat(kHeader, kColumns, "9,0,0,2078,2078,0,70,0,128,\n9,0,3,28,28,0,5,0,0,\n"));
  EXPECT_EQ(once.totals().at({}).usage.cycles(Signal::kRunning), 70);
  EXPECT_EQ(once.totals().at({}).usage.share(Signal::kRunning), std::nullopt);
  EXPECT_TRUE(once.totals().contains({{0, 3}, false, Module::kCore}));
  EXPECT_THAT(RenderReport(once, ReportFormat::kText), HasSubstr("280 bytes on 1 channel"));
}

TEST(ProfileTest, MistakesNameTheirLine) {
  const std::string start = absl::StrCat(kHeader, kColumns, "2,0,0,28,28,0,5,9,0,\n");
  EXPECT_THAT(Refused(start + "3,0,0,28,28,0,5,1.2E+11,0,\n"),
              HasSubstr("p.csv:15: the timer '1.2E+11' is not a whole number"));
  EXPECT_THAT(Refused(start + "#REF!,0,0,28,28,0,5,9,0,\n"), HasSubstr("p.csv:15: the timestamp"));
  EXPECT_THAT(Refused(start + "3,0,0,28\n"), HasSubstr("p.csv:15: the row lacks its end"));
  EXPECT_THAT(Refused(start + "3,5,0,0,28,28,0,5,9,0,\n"),
              HasSubstr("p.csv:15: the row has more cells"));
  EXPECT_THAT(Refused(start + "1,0,0,28,28,0,5,9,0,\n"), HasSubstr("sort the rows by time"));
  EXPECT_THAT(Refused(start + start), HasSubstr("p.csv:15: a second result starts here"));
  EXPECT_THAT(Refused(kHeader), HasSubstr("no line names the columns"));
  EXPECT_THAT(Refused("timestamp,column,row,start0\n"),
              HasSubstr("p.csv:1: the table has no column 'start'"));
  EXPECT_THAT(Refused(absl::StrReplaceAll(start, {{"generation: 2", "generation: 77"}})),
              HasSubstr("generation 77 is not known"));
  EXPECT_THAT(WarningsOf(Analyse(kNew + "9,5,1,28,28,0,1")), HasSubstr("the last row is cut off"));

  Analysis analysis = Analyse(kNew);
  for (const auto& [right, wrong] :
       {std::pair("generation: 2", "generation: 5"), std::pair(": 1000", ": 900")}) {
    EXPECT_THAT(ErrorOf(analysis.Add(
                    Input::FromBytes("q.csv", absl::StrReplaceAll(kNew, {{right, wrong}})))),
                HasSubstr("an earlier result"));
  }
}

}  // namespace
}  // namespace pmukit::aie::results
