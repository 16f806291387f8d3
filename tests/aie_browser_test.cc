// The pages of `aie report` and `aie trace`, used in Chromium. Their figures are held to the
// commands'.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/results/test_results.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/browser.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using namespace aie::trace::test;
using aie::trace::Frame;
using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// Writes page.html, and gives the command's own answer.
json Answer(const std::string& arguments) {
  const Outcome outcome = Shell("pmukit-aie " + arguments + " --html page.html --format json");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return json::parse(outcome.out);
}

// The lines that the steps of drive_browser.py print.
std::vector<std::string> Use(const std::string& steps) {
  WriteTestFile("steps", "size 1280 800\n" + steps);
  return absl::StrSplit(Out("$root/tests/drive_browser.py page.html <steps"), '\n',
                        absl::SkipEmpty());
}

std::string Percent(const json& share) {
  return absl::StrFormat("%.1f%%", 100 * share.get<double>());
}

TEST(AieBrowserTest, ThePageDrawsItsChartsAndKeepsNamesAsText) {
  Out(R"(set -e
    cp examples/synthetic-result.json '<img src=x>.json'
    pmukit aie ct --columns 2 examples/*.asm -o s.ct
    pmukit aie report --ct s.ct ./*.json --html page.html)");
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const wide = (selector) => document.querySelector(selector).getBoundingClientRect().width > 500;
    const count = (selector) => document.querySelectorAll(selector).length;
    return [wide('#timeline .mean'), wide('#heat-map'), count('#heat-map canvas'), count('img, [src], [href]:not([href^="#"])')];)"),
            "true,true,9,0");
}

// Two runs of 2000 intervals of 10 us. Channel 0 idles at 0.1 GB/s but for one burst of 9.5, a
// quarter into the first run. Channel 1 stalls for the second half of each.
TEST(AieBrowserTest, BurstsStallsAndRunsAreDrawnWhereTheyWere) {
  for (const int run : {0, 1}) {
    WriteTestFile(
        absl::StrCat("run", run, ".json"), aie::test::JsonOf(2001, 4, [&](int probe, int read) {
          if (read == 0) return (125 * probe) + (run == 0 && probe > 500 ? 11875 - 125 : 0);
          return read < 0 ? 12500 * probe : read == 3 ? 5000 * std::max(probe - 1000, 0) : 0;
        }));
  }
  Out(R"(pmukit aie ct examples/*.asm --metric-set 0:peak_read_bandwidth -o s.ct
    pmukit aie report --ct s.ct run?.json --html page.html)");
  // Places are in percent of the plot, whose axes end at 10 GB/s and at all of the time.
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const [first, second] = document.querySelectorAll('figure');
    const top = (figure, selector) => {
      const path = figure.querySelector(selector);
      let best = path.getPointAtLength(0);
      for (let at = 0; at < path.getTotalLength(); at += 0.2) {
        const point = path.getPointAtLength(at);
        if (point.y < best.y - 0.01) best = point;
      }
      return [Math.round((best.x - 70) / 3.6 / 2.5) * 2.5, Math.round((118 - best.y) / 1.1)].join(' ');
    };
    const y = (selector) => document.querySelector(selector).getBoundingClientRect().top;
    return [top(first, '.peak.running'), top(second, '.mean.stalled'),
            (first.querySelector('.dividers').getBBox().x - 70) / 3.6, y('#verdict') < y('#timeline')];)"),
            "12.5 95,25 40,50,true");
}

TEST(AieBrowserTest, WhatWasNotMeasuredIsHatchedAndNotZero) {
  // The second controller's last probe never fired.
  Out(R"sh(printf '.attach_to_group %d\nSAVE_TIMESTAMPS 1\n' 0 1 >two.asm
    pmukit aie ct two.asm --device aie2ps --columns 2 --metric-set mm2s0.running -o s.ct
    printf '"%s": {"ts_%d": %d, "_0": %d},' a 0 0 0  b 0 100 50  c 0 200 100  d 1 0 0  e 1 100 30  f 1 4222470910 0 |
      sed 's/^/{/; s/,$/}/' >r.json
    pmukit aie report --ct s.ct r.json --html page.html 2>/dev/null)sh");
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const line = document.querySelector('#timeline .mean').getBBox();
    const gap = document.querySelector('#timeline rect');
    return [line.width / 860, line.height, (gap.getBBox().x - 110) / 860, gap.textContent];)"),
            "0.5,0,0.5,not measured");
}

// In each of 200 runs, the second controller measures only the first half. One interval of run 137
// has a burst, and the first channel stalls for a thousandth of the time.
TEST(AieBrowserTest, ManyRunsKeepTheirHatchingAndABurstItsRunAndTime) {
  for (const int probes : {3, 41}) {  // Without merging, and with it.
    std::string runs;
    for (int run = 1; run <= 200; ++run) {
      absl::StrAppend(&runs, run == 1 ? "{" : "},", "\"run", run, "\": {");
      for (int probe = 0; probe < probes; ++probe) {
        absl::StrAppendFormat(&runs, R"(%s"a%d": {"ts_0": %d, "_0": %d, "_1": %d})",
                              probe == 0 ? "" : ",", probe, 12500 * probe,
                              (1250 * probe) + (run == 137 && probe >= 2 ? 10'000 : 0), 12 * probe);
        if (probe > probes / 2) continue;
        absl::StrAppendFormat(&runs, R"(,"b%d": {"ts_1": %d, "_0": %d, "_1": 0})", probe,
                              12500 * probe, 2500 * probe);
      }
    }
    WriteTestFile("r.json", runs + "}}");
    Out(R"sh(printf '.attach_to_group %d\nSAVE_TIMESTAMPS 1\n' 0 1 >two.asm
      pmukit-aie ct two.asm --device aie2ps --columns 2 --metric-set mm2s0.running,mm2s0.stalled -o s.ct)sh");
    const json report = Answer("report --ct s.ct r.json");
    const json& channel = report["channels"][0];
    ASSERT_EQ(channel["peak_run"], 137);
    ASSERT_EQ(channel["peak_start_us"], 10);
    ASSERT_EQ(report["totals"][0]["measured_time_share"], 0.5);
    const std::string burst =
        absl::StrCat(channel["peak_interval_gb_per_s"].get<double>(), " GB/s in run 137 at 10 ");
    EXPECT_THAT(
        Use(R"js(
        print [...document.querySelectorAll("#timeline rect")].reduce((sum, box) => sum + box.getBBox().width, 0) > 0.7 * 860
        print find(".key:has(b)").textContent
        print find("figcaption", "column 1").textContent
        print find("figure p").textContent
        print find("figure .mean.stalled").getBBox().y < 90
        focus find("#heat-map-strips")
        key ArrowDown
        key ArrowDown
        print find("#heat-map-readout").textContent
        print (pixels = (name, y) => find(".heat-strip", name).querySelector("canvas").getContext("2d").getImageData(0, y, 300, 1).data, "ready")
        print pixels("column 0 read channel 0: stalled", 8).filter((value, i) => i % 4 == 1).every((green) => green < 200)
        print [0, 1].map((column) => new Set(pixels(`column ${column}`, 1).filter((value, i) => i % 4 == 0)).has(0x8a))
        size 390 800
        tap find(".heat-strip", "column 1").querySelector("canvas")
        print find("#heat-map-readout").textContent
        print find(".heat-strip a").getBoundingClientRect().height >= 12 && document.documentElement.scrollWidth <= 390
        print find("#timeline text").getBoundingClientRect().height >= 10)js"),
        ElementsAre("true", HasSubstr("50% of the time not measured"),
                    HasSubstr("50% of the time not measured"), HasSubstr(burst), "true",
                    HasSubstr("column 0 read channel 0: " + burst), "ready", "true", "false,true",
                    HasSubstr("column 1 read channel 0: 2 GB/s in run "), "true", "true"))
        << probes;
  }
}

TEST(AieBrowserTest, AMissingControllerLeavesTheTotalUndrawn) {
  Out(R"sh(printf '.attach_to_group %d\nSAVE_TIMESTAMPS 1\n' 0 1 >two.asm
    pmukit-aie ct two.asm --device aie2ps --columns 2 --metric-set mm2s0.running -o s.ct
    echo '{"a": {"ts_0": 0, "_0": 0}, "b": {"ts_0": 100, "_0": 50}, "c": {"ts_1": 0, "_0": 0}}' >r.json)sh");
  ASSERT_EQ(Answer("report --ct s.ct r.json")["totals"][0]["average_gb_per_s"], nullptr);
  EXPECT_THAT(Use(R"js(print find("#verdict").textContent.replaceAll("\n", " ")
      print find("#timeline .mean"))js"),
              ElementsAre(AllOf(HasSubstr("ts_1 (two.asm:uc1)"), HasSubstr("column 1"),
                                HasSubstr("Total read: unknown")),
                          "undefined"));
}

// All but one of 300 cores and of 300 channels have a burst. Those two have the highest averages.
TEST(AieBrowserTest, TheChartsHaveWhatTheVerdictNames) {
  std::string rows =
      "HEADER\nFile Version: 1.2\nHardware generation: 2\nClock frequency (MHz): 1000\n"
      "METRIC_DATA\ntimestamp,column,row,start,end,reset,value,timer,payload,\n";
  for (int poll = 0; poll < 5; ++poll) {
    for (int i = 0; i < 300; ++i) {
      const int value = i == 207 ? 500 * poll : poll > 0 ? 900 : 0;
      absl::StrAppendFormat(
          &rows, "%1$d,%2$d,%3$d,22,22,0,%4$d,%5$d,0,\n%1$d,%2$d,0,2078,2078,0,%4$d,%5$d,%3$d,\n",
          poll, i / 8, i % 8, value, 1000 * (poll + 1));
    }
  }
  WriteTestFile("p.csv", rows);
  const json report = Answer("report p.csv");
  ASSERT_EQ(report["most_stalled_core"]["summary"], "column 25, row 10: 50.0% of the time");
  ASSERT_THAT(report["busiest"]["summary"].get<std::string>(),
              testing::StartsWith("column 25 read stream 7: 2 GB/s"));
  EXPECT_THAT(Use(R"js(
      print document.querySelectorAll("figure").length
      print find(".heat-strip", "column 25, row 10").textContent + find(".heat-strip", "column 25 read stream 7").textContent
      click find("#verdict a", "column 25, row 10")
      print find(":target").nextElementSibling.textContent
      print find("#figures ~ .table th button") !== undefined)js"),
              ElementsAre("256", AllOf(HasSubstr("50%"), HasSubstr("2 GB/s")),
                          HasSubstr("group stall 50%"), "true"));
}

TEST(AieBrowserTest, MergedIntervalsAreAsWideAtTheEndAsAtTheStart) {
  WriteTestFile("r.json", aie::test::JsonOf(1400, 1, [](int probe, int read) {
                  return read < 0 ? 1250 * probe : 500 * (probe / 2);
                }));
  Out("pmukit-aie ct examples/*.asm --metric-set 0:mm2s0.running -o s.ct");
  // The intervals have 0 and 4 GB/s in turn, so every merged pair has the average.
  EXPECT_NEAR(Answer("report --ct s.ct r.json")["channels"][0]["average_gb_per_s"], 2, 0.01);
  EXPECT_THAT(
      Use(R"js(print new Set(find("#timeline .mean").getAttribute("d").match(/V[\d.]+/g).slice(0, -1)).size)js"),
      ElementsAre("1"));
}

json TraceAnswer(const std::vector<Words>& units, const std::vector<int>& columns = {0},
                 const std::string& options = "") {
  WriteTestFile("t", aie::trace::ToBytes(Interleave(units)));
  WriteTestFile("d", KernelDesign(columns));
  return Answer("trace t --design d " + options);
}

TEST(AieBrowserTest, TimeBetweenRunsIsNotTracedAndTheReadoutFollowsAZoom) {
  const json unit = TraceAnswer(
      {Encode({Start(), Pulse(kLockStall), Repeat(899), Pulse(kVector), Repeat(99), Stop(),
               Start(20'000), Pulse(kLockStall), Repeat(999), Stop()})})["units"][0];
  const std::string share = Percent(unit["events"][5]["share"]);
  ASSERT_EQ(share, "95.0%");
  EXPECT_THAT(Use(R"js(
      print find("#units .track", "LOCK_STALL").textContent
      print new Set(find("#units .track", "LOCK_STALL").lastChild.getContext("2d").getImageData(400, 8, 12, 1).data).has(0x8a)
      click find("#units .track", "LOCK_STALL").lastChild
      print find("#pointed").textContent
      key ArrowRight
      click find("#in")
      print find("#pointed").textContent)js"),
              ElementsAre("LOCK_STALL" + share, "true", HasSubstr(share),
                          HasSubstr("90.0% of the traced cycles shown")));
}

TEST(AieBrowserTest, ACallsLengthIsReadByKeyboardByButtonAndByATap) {
  const json groups = TraceAnswer({CallsTrace({134, 808, 135})})["units"][0]["calls"]["groups"];
  const auto call = [](int number, const json& cycles) {
    return HasSubstr(absl::StrCat("kernel call ", number, " of 3: ", cycles.dump(), " cycles"));
  };
  EXPECT_THAT(Use(R"js(
      focus find("#units > div")
      key n
      print find("#pointed").textContent
      key ArrowRight
      key Enter
      print find("#pointed").textContent + find("#range").textContent
      click find("#next-call")
      print find("#pointed").textContent
      click find("#previous-call")
      click find("#previous-call")
      print find("#pointed").textContent
      size 390 800
      dark
      click find("#all")
      tap find("#units canvas")
      print find("#pointed").textContent
      print find("#pointed").scrollHeight <= find("#pointed").clientHeight + 1 && find("#units canvas").clientWidth > 300
      print document.documentElement.scrollWidth <= 390
      print [getComputedStyle(find("#pointed")).color, getComputedStyle(find("#timeline-bar")).backgroundColor].map((colour) => +colour.match(/\d+/)[0] > 128)
      print find("#units canvas").getContext("2d").getImageData(0, 9, 1, 1).data[0] < 64)js"),
              ElementsAre(call(1, groups[0]["min"]),
                          AllOf(call(2, groups[1]["min"]), HasSubstr("Cycles 0 to 1,107")),
                          call(3, groups[0]["max"]), call(1, groups[0]["min"]),
                          call(2, groups[1]["min"]), "true", "true", "true,false", "true"));
}

TEST(AieBrowserTest, TheVerdictComesFirstAndTheWheelScrolls) {
  std::vector<Words> units;
  std::vector<int> columns;
  for (int column = 0; column < 16; ++column) {
    units.push_back(Encode(
        {Start(), Pulse(kLockStall), Repeat(60 * column), Pulse(kBegin), Pulse(kEnd, 900), Stop()},
        {.tile = {column, 2}}));
    columns.push_back(column);
  }
  const json report = TraceAnswer(units, columns, "--device xcve2302 --host-time-us 50");
  EXPECT_THAT(Use(R"js(
      print find("#verdict").getBoundingClientRect().top < 300
      print find("#verdict ~ * tbody tr:last-child").lastChild.textContent.trim()
      print find("td", "Not traced").nextElementSibling.textContent
      print (find("#units canvas").scrollIntoView({block: "center"}), before = scrollY, "ready")
      wheel find("#units canvas")
      print scrollY > before + 100 && find("#range").textContent.startsWith("Cycles 0 to 1,803"))js"),
              ElementsAre("true", report["units"][15]["bottleneck"].get<std::string>(),
                          absl::StrCat(report["host_time"][15]["not_traced_us"].get<double>()),
                          "ready", "true"));
}

TEST(AieBrowserTest, TimesAfterDamageAreNotShownAsKnown) {
  const json unit = TraceAnswer({Encode({Start(), Pulse(kBegin), Pulse(kEnd, 99), Unassigned(0xf8),
                                         Pulse(kBegin, 9), Pulse(kEnd, 49), Stop()})})["units"][0];
  ASSERT_EQ(unit["times_known_until"], 101);
  EXPECT_THAT(Use(R"js(
      click find("#next-call")
      print find("#pointed").textContent
      click find("#next-call")
      print find("#pointed").textContent
      click find("#units .track", "after damage").lastChild
      print find("#pointed").textContent)js"),
              ElementsAre(HasSubstr("from cycle 0. "), HasSubstr("from cycle 110 or later"),
                          HasSubstr("missing at cycle 101")));
}

}  // namespace
}  // namespace pmukit
