// The pages of `ibs report` and `ibs diff`, used in Chromium with real clicks and keys.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"

namespace pmukit::ibs::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// What the steps of drive_browser.py print, on the page that these arguments write.
std::string Use(const std::string& arguments, const std::string& steps) {
  EXPECT_EQ(Shell("pmukit ibs " + arguments + " --html page.html").status, 0);
  WriteTestFile("steps", "size 1280 800\n" + steps);
  return Out("$root/tests/drive_browser.py page.html <steps");
}

const std::string kJoin = "report examples/synthetic-join.data";

TEST(IbsBrowserTest, LinksLeadFromALevelToAFunctionALineAndAMember) {
  StagedRun run(
      "struct Item { char note[200]; long value; };\nlong Reader(const Item* item) { return "
      "item->value; }",
      {"Reader"});
  run.Add({.ip = run["Reader"], .address = 4096, .latency = 300}, 50);
  run.Save();
  EXPECT_EQ(Use("report perf.data", R"(
      click find("td a", "local_dram")
      print find(":target").textContent
      click find(":target ~ .table a")
      print find(":target").closest("details").querySelector("h3").textContent + " " + find(":target").previousElementSibling.textContent.includes("return item->value")
      click find(":target a")
      print find(":target").cells[0].textContent + " " + (Math.abs(find(":target").getBoundingClientRect().top - 400) < 400))"),
            "Served by local_dram\nReader true\nvalue true\n");
}

TEST(IbsBrowserTest, TheFlameGraphZoomsAndSearchesByMouseAndKeyboard) {
  // The README has the shares of miss latency: 71.9% for probe_table, and 12.6% for scan_column.
  EXPECT_EQ(Use(kJoin, R"(
      click find("#flame-search")
      type SCAN_col
      print find("#flame-found").value
      click find("#flame button", "probe_table")
      print find("#flame button", "probe_table").style.width + " " + !!find("#flame button", "scan_column")
      key ArrowUp
      print document.activeElement.textContent
      key Escape
      key ArrowDown
      key Enter
      print document.activeElement.style.width + " " + document.activeElement.style.top)"),
            "12.6% match\n100% false\nhash_join\n100% 20px\n");
}

TEST(IbsBrowserTest, TablesSortByKeyboardWithEmptyCellsLastAndAddressesAsNumbers) {
  CaptureWriter writer(kZen4Machine);
  constexpr uint64_t kLoad = 1, kMiss = 0x81;
  for (const auto& [ip, data3] : {std::pair<uint64_t, uint64_t>(0xf0, kLoad),
                                  {0x100, kMiss | 90ULL << 32},
                                  {0x9, kMiss | 200ULL << 32}}) {
    writer.AddSample(Pmu::kOp, {0x60000, ip, 0, 0, data3, 0, 0, 0});
  }
  WriteTestFile("perf.data", writer.Bytes());
  EXPECT_EQ(Use("report perf.data --by address", R"(
      print (table = find("th", "Address").closest("table"), order = () => [...table.tBodies[0].rows].map((row) => row.cells[0].textContent), order())
      focus [...table.querySelectorAll("button")].find((one) => one.textContent == "Mean")
      key Enter
      key Enter
      print order()
      click table.querySelector("button")
      print order())"),
            "0x9,0x100,0xf0\n0x100,0x9,0xf0\n0x100,0xf0,0x9\n");
}

TEST(IbsBrowserTest, APageTellsWhatItLeavesOut) {
  const std::string text = "print document.body.textContent";
  EXPECT_THAT(Use(kJoin + " --symbol scan_column --by address --top 2", text),
              AllOf(HasSubstr("only the samples that pass --symbol scan_column"),
                    HasSubstr("the first 2 of")));
  EXPECT_THAT(Use(kJoin + " examples/synthetic-zen4.data examples/synthetic-zen4.data", text),
              AllOf(HasSubstr("Samples over time in examples/synthetic-zen4.data"),
                    HasSubstr("is given more than once"), HasSubstr("Synthetic AMD processor")));
  ASSERT_EQ(Shell("pmukit ibs record --software-clock -c 250000 -- seq 1000000").status, 0);
  EXPECT_THAT(
      Use("report perf.data", text),
      AllOf(HasSubstr("Profile without IBS"), HasSubstr("No sample has what the tlb view needs")));
}

TEST(IbsBrowserTest, PagesFitANarrowScreenAndTheDark) {
  for (const std::string& arguments :
       {kJoin, std::string("diff examples/synthetic-join.data examples/synthetic-zen4.data")}) {
    EXPECT_EQ(Use(arguments, R"(
        size 360 700
        dark
        print document.documentElement.scrollWidth <= 360
        print [...document.querySelectorAll("th.name")].filter((one) => one.cellIndex == 0).length > 0
        print getComputedStyle(document.body).backgroundColor + " " + getComputedStyle(find("td")).color)"),
              "true\ntrue\nrgb(23, 24, 26) rgb(228, 228, 228)\n");
  }
}

// Functions of a JIT's map, each 16 bytes long.
CaptureWriter CaptureOf(const std::vector<std::string>& names) {
  std::string map;
  for (size_t i = 0; i < names.size(); ++i)
    absl::StrAppend(&map, absl::Hex(0x10000 + (16 * i)), " 10 ", names[i], "\n");
  WriteTestFile("perf-4100.map", map);
  CaptureWriter writer(kZen4Machine, /*call_chains=*/true);
  writer.AddMapping({0x10000, 16 * names.size(), 0, "//anon"}, {1});
  return writer;
}

constexpr uint64_t AddressOf(size_t function) { return 0x10004 + (16 * function); }

// It hits unless it has a latency.
void AddLoad(CaptureWriter& writer, size_t function, uint64_t latency, const Moment& moment = {}) {
  constexpr uint64_t kLoad = 1, kMiss = 0x81;
  writer.AddSample(
      Pmu::kOp,
      {0x60000, AddressOf(function), 0, 0, latency == 0 ? kLoad : kMiss | latency << 32, 0, 0, 0},
      moment);
}

std::vector<std::string> Numbered(const char* stem, int count) {
  std::vector<std::string> names;
  for (int i = 0; i < count; ++i) names.push_back(absl::StrCat(stem, i));
  return names;
}

TEST(IbsBrowserTest, TheLastColumnSortsWithItsEmptyCellsLast) {
  CaptureWriter writer = CaptureOf({"hits", "slow", "more_hits", "quick"});
  for (const auto& [function, latency] : {std::pair(0, 0), {1, 17}, {2, 0}, {3, 8}})
    AddLoad(writer, function, latency);
  WriteTestFile("perf.data", writer.Bytes());
  EXPECT_EQ(Use("report perf.data --view memory --by symbol --measure samples", R"(
      print (table = find("#memory ~ .table table"), order = () => [...table.tBodies[0].rows].map((row) => row.lastChild.textContent != ""), "")
      click table.rows[0].lastChild.firstChild
      print order()
      click table.rows[0].lastChild.firstChild
      print order()
      click [...table.querySelectorAll("button")].find((one) => one.textContent == "Mean")
      print [...table.tBodies[0].rows].slice(0, 2).map((row) => row.cells[0].textContent))"),
            "\ntrue,true,false,false\ntrue,true,false,false\nslow,quick\n");
}

TEST(IbsBrowserTest, ALastColumnOfNumbersWithEmptyCellsSortsByValue) {
  EXPECT_EQ(Use(kJoin, R"(
      click find("summary", "Fetch")
      print (button = find("th button", "Fetch latency: mean"), order = () => [...button.closest("table").tBodies[0].rows].map((row) => row.lastChild.textContent), order())
      click button
      print order()
      click button
      print order())"),
            "8.8,17.7,,,,\n17.7,8.8,,,,\n8.8,17.7,,,,\n");
}

TEST(IbsBrowserTest, ASearchCountsWhatIsNotDrawnAndFindsCallers) {
  // Of 8,000 samples, 5,000 are of `work`. Each of 3,000 functions has one in `page_fault`.
  std::vector<std::string> names = Numbered("rare", 3000);
  names.insert(names.end(), {"work", "page_fault", "handler"});
  CaptureWriter writer = CaptureOf(names);
  for (int i = 0; i < 5000; ++i) AddLoad(writer, 3000, 0);
  for (int i = 0; i < 3000; ++i) {
    AddLoad(writer, 3001, 0,
            {.callers = i < 1000 ? std::vector{AddressOf(3002), AddressOf(i)}
                                 : std::vector{AddressOf(i)}});
  }
  WriteTestFile("perf.data", writer.Bytes());
  EXPECT_THAT(Out("pmukit ibs report perf.data --on-stack '^PAGE_(fault|in)$'"),
              testing::ContainsRegex("Samples +3000 "));
  EXPECT_EQ(Use("report perf.data", R"js(
      click find("#flame-search")
      type ^PAGE_(fault|in)$
      print find("#flame-found").value + " " + !!find("#flame .match")
      click find("#flame-callers")
      print [...document.querySelectorAll("#flame button")].slice(1).map((one) => one.title)
      click find("#flame-search")
      type (
      print /regular expression/.test(find("#flame-found").value))js"),
            "37.5% match false\npage_fault: 37.5%,handler: 12.5%\ntrue\n");
}

TEST(IbsBrowserTest, ASearchCountsWhatACutFileLacks) {
  CaptureWriter writer = CaptureOf({"left", "right", "leaf_a", "leaf_b", "leaf_c", "main"});
  // Each stack takes its own way through 48 calls, which makes over a million nodes. A quarter end
  // in leaf_a, and a quarter in leaf_b.
  for (uint64_t i = 0; i < 1 << 15; ++i) {
    Moment moment;
    for (int call = 47; call >= 0; --call) moment.callers.push_back(AddressOf(i >> call & 1));
    moment.callers.push_back(AddressOf(5));
    AddLoad(writer, 2 + std::min<uint64_t>(i % 4, 2), 0, moment);
  }
  WriteTestFile("perf.data", writer.Bytes());
  EXPECT_EQ(Use("report perf.data", R"js(
      print /this file lacks the boxes/.test(document.body.textContent)
      click find("#flame-search")
      type leaf_a
      print find("#flame-found").value
      type |leaf_b
      print find("#flame-found").value
      type |main
      print find("#flame-found").value
      click find("#flame-callers")
      print find("#flame button", "main").title)js"),
            "true\n25.0% match\n25.0% to 50.0% match\n100.0% match\nmain: at least 100.0%\n");
}

TEST(IbsBrowserTest, AFilteredTimelineGivesTheTimesThatTheOptionTakes) {
  // A sample each millisecond, of `late` from the 600th.
  CaptureWriter writer = CaptureOf({"early", "late"});
  for (uint64_t i = 0; i < 1000; ++i)
    AddLoad(writer, i < 600 ? 0 : 1, 1 + (i % 3), {.time = 5'000'000 + (i * 1'000'000)});
  WriteTestFile("perf.data", writer.Bytes());
  EXPECT_EQ(Use("report perf.data --symbol late", R"(
      print [...find("#time-bars .ticks").children].map((one) => one.textContent)
      drag 0.005 0.245 find("#time-bars .bars")
      print find("#time-bars output").value
      print [...find("figcaption", "Miss latency: samples").nextSibling.querySelectorAll("[text-anchor=middle]")].map((one) => one.textContent))"),
            "0.6 s,0.7 s,0.8 s,0.9 s,1.0 s\n--time +0.6,+0.7\n1,2\n");
  EXPECT_THAT(Out("pmukit ibs report perf.data --symbol late --time +0.6,+0.7"),
              testing::ContainsRegex("Samples +101 "));
}

TEST(IbsBrowserTest, EachCutIsSaidAndTheListedFunctionsAreTheTablesFirst) {
  std::string source;
  const std::vector<std::string> names = Numbered("F", 25);
  for (const std::string& name : names) {
    absl::StrAppend(&source, "struct S", name, " { long a; }; long ", name, "(S", name,
                    "* p) { return p->a + 1", name.substr(1), "; }\n");
  }
  StagedRun run(source, names);
  for (uint32_t i = 0; i < names.size(); ++i) {
    run.Add({.ip = run[names[i]],
             .address = 4096,
             .latency = 300,
             .thread = i % 12,
             .hit_modified = i < 12},
            40 - static_cast<int>(i));
  }
  run.Save();
  EXPECT_THAT(
      Use("report perf.data", R"(
      print document.body.textContent
      print [...find("#memory ~ .table").querySelectorAll("tbody tr")].map((row) => Number(!!row.cells[0].querySelector("a"))).join(""))"),
      AllOf(HasSubstr("the 20 of 25 types"), HasSubstr("the busiest 6 of 25"),
            HasSubstr("These are 15 of 25 functions: the first 10"),
            HasSubstr("\n1111111111001111100000000\n"), HasSubstr("Only pmukit ibs view can")));
  EXPECT_THAT(Out("pmukit ibs layout perf.data"), HasSubstr("the 20 of 25 types"));
}

TEST(IbsBrowserTest, ALinkLandsOnTheHotInstructionOfAFoldedListing) {
  // 1,200 bytes of nop, of which every other has a sample, and then the load.
  StagedRun run(
      "struct Item { char note[200]; long value; };\n"
      "long Long(const Item* item) {\n asm volatile(\".rept 1200; nop; .endr\" ::: \"memory\");\n "
      "return item->value;\n}\n"
      "long First(const Item* item) { return item->value + 1; }",
      {"Long", "First"}, "g++ -g -O2 -fcf-protection=none");
  for (uint64_t i = 0; i < 1200; i += 2) run.Add({.ip = run["Long"] + i, .address = 64});
  run.Add({.ip = run["Long"] + 1200, .address = 4296, .latency = 300}, 400);
  run.Add({.ip = run["First"], .address = 4296, .latency = 900}, 400);
  run.Save();
  EXPECT_EQ(
      Use("report perf.data", R"(
      click find("#memory ~ .table a", "Long")
      print (row = find(":target"), box = row.getBoundingClientRect(), document.elementFromPoint(400, box.top + 5).closest("tr") == row)
      print row.className + " " + row.cells[0].textContent + " " + row.querySelector("a").text
      print row.parentNode.rows.length < 50 && [...row.parentNode.rows].reduce((sum, one) => sum + Number(one.cells[0].textContent), 0)
      print [...row.parentNode.rows].filter((one) => one.cells[0].textContent && !one.matches(".folded")).every((one) => one.cells[4].textContent)
      print [...row.closest("details").querySelector("tbody").rows].map((one) => one.cells[0].textContent + " " + one.cells[3].textContent.split(/:|\s+/)[1])
      click row.querySelector("a")
      print [...find(":target").closest("details").querySelectorAll(".strips > span, .strip .colour-3")].map((one) => one.textContent))"),
      "true\nhot 400 Item.value\n1000\ntrue\n400 5,600 4\nLines 0\u20132,Line 3,value 100.0%\n");
  const auto lines = [](const char* options) {
    return std::stoi(Out(absl::StrCat("pmukit ibs annotate perf.data ", options, " | wc -l")));
  };
  EXPECT_LT(lines(""), 70);
  EXPECT_GT(lines("--no-fold"), 1200);
}

TEST(IbsBrowserTest, TheVerdictAndLostRecordsAreOnTheFirstScreenAndWarningsTakeOneLine) {
  CaptureWriter writer = CaptureOf({"work"});
  for (uint64_t i = 0; i < 40; ++i) {
    writer.AddMapping(
        {0x100000 * (i + 1), 0x1000, 0, absl::StrCat("/missing/", std::string(150, 'x'), i)}, {1});
    writer.AddSample(Pmu::kOp, {0x60000, 0x100000 * (i + 1), 0, 0, 1, 0, 0, 0}, {.callers = {0x7}});
  }
  writer.AddRecord(PERF_RECORD_LOST, perfdata::test::Words({0, 77}));
  WriteTestFile("perf.data", writer.Bytes());
  const std::string steps = R"(
      print [find(".warning", "Note"), find(".lead")].every((one) => one.getBoundingClientRect().bottom < 400) + " " + /lost 77/.test(find(".warning").textContent)
      print find("#warnings").closest("details").offsetHeight < 60
      click find("#warnings")
      print find("#warnings").closest("details").innerText.includes("40 binaries that were not found"))";
  EXPECT_EQ(Use("report perf.data", steps), "true true\ntrue\ntrue\n");
  EXPECT_EQ(Use("report perf.data --symbol nothing",
                "print document.title + ', ' + find('.lead').textContent"),
            "IBS report: perf.data, Of 40 samples, none passes the filters.\n");
}

TEST(IbsBrowserTest, ThePageOpensWithTheWaitingAndTheFindingsOfAdvise) {
  WriteTestFile("chase.c", R"(#include <stdlib.h>
    struct Node { struct Node* next; long rest[7]; };
    int main(void) {
      enum { kCount = 1 << 21 };
      struct Node* nodes = malloc(kCount * sizeof *nodes);
      for (long i = 0; i < kCount; ++i) nodes[i].next = &nodes[(i * 1664525 + 12345) % kCount];
      struct Node* at = nodes;
      for (long i = 0; i < 3000000; ++i) at = at->next;
      return at == 0;
    })");
  ASSERT_EQ(
      Shell("gcc -g -O1 chase.c -o chase && pmukit ibs record --software-clock -- ./chase").status,
      0);
  const std::string advice = Shell("pmukit ibs advise perf.data").out;
  const std::string shown = Use(
      "report perf.data",
      "print find('.lead b').textContent + ' of the time'\nprint find('#summary h2').textContent");
  EXPECT_THAT(shown, HasSubstr("1. chain"));
  EXPECT_THAT(advice, AllOf(HasSubstr(shown.substr(0, shown.find('\n'))),
                            HasSubstr(shown.substr(shown.find('\n')))));
}

// Without registers, a page steps back from a clock's samples only in the code that it lists.
TEST(IbsBrowserTest, TheListingOfAPlainRecordingIsThatOfAnnotate) {
  WriteTestFile("sum.c", R"(volatile long cells[4096];
    int main(void) {
      long sum = 1;
      for (long i = 1; i < 40000000; ++i) sum += (cells[sum & 4095] + sum) / i;
      return sum == 0;
    })");
  ASSERT_EQ(
      Shell("gcc -g -O1 sum.c -o sum && perf record -e cpu-clock -c 200000 -g -- ./sum").status, 0);
  const std::string listed = Use("report perf.data", R"js(
      print [...find("#code ~ details").querySelectorAll("tr[id]")].map((row) => row.cells[0].textContent + " " + row.querySelector(".name").textContent.trim().split(":")[0]).join("\n"))js");
  EXPECT_GT(listed.size(), 5);
  EXPECT_EQ(listed, Shell("pmukit ibs annotate perf.data --top 1 | sed -nE 's/^ *([0-9]+) .* "
                          "([0-9a-f]+):  .*/\\1 \\2/p'")
                        .out);
}

TEST(IbsBrowserTest, OnAPhoneANameAndItsFiguresAreInViewTogether) {
  CaptureWriter writer = CaptureOf(
      {"a::rather::long::name<of<a<template>>>::that_takes_more_than_the_whole_width", "b"});
  AddLoad(writer, 0, 300);
  AddLoad(writer, 1, 100);
  WriteTestFile("perf.data", writer.Bytes());
  EXPECT_EQ(Use("report perf.data", R"(
      size 390 700
      print (row = find("#memory ~ .table tbody tr"), isInView = (cell) => cell.getBoundingClientRect().left >= 0 && cell.getBoundingClientRect().right <= 390, row.scrollIntoView(), "")
      print [isInView(row.cells[0]), isInView(row.cells[1]), row.cells[1].textContent, document.documentElement.scrollWidth <= 390]
      print (row.closest(".table").scrollLeft = 9999, [isInView(row.cells[0]), isInView(row.lastChild)]))"),
            "\ntrue,true,75.0%,true\ntrue,true\n");
}

TEST(IbsBrowserTest, ADiffLabelsWhatIsNewSortsItFirstAndSaysWhatItLeavesOut) {
  for (const bool is_after : {false, true}) {
    CaptureWriter writer = CaptureOf({"falls", "grows", "fresh", "hits"});
    writer.CountOps();
    for (int i = 0; i < (is_after ? 100 : 400); ++i) AddLoad(writer, 0, 300);
    for (int i = 0; i < (is_after ? 9 : 3); ++i) AddLoad(writer, 1, 1000);
    for (int i = 0; i < (is_after ? 5 : 0); ++i) AddLoad(writer, 2, 100);
    AddLoad(writer, 3, 0);
    WriteTestFile(is_after ? "after" : "before", writer.Bytes());
  }
  // Each sample stands for 100,000 ops, so the totals are 123,000 and 39,500 times that.
  EXPECT_EQ(Use("diff before after", R"(
      print (rows = () => [...find("tbody").rows].map((row) => row.cells[0].textContent + " " + row.cells[1].textContent), [...document.querySelectorAll(".tiles b")].slice(0, 2).map((one) => one.textContent))
      click find("th button", "Change")
      print rows()
      click find("th button", "After")
      print rows()
      print /3 of 4 groups.*the 1 that/.test(document.body.textContent))"),
            "12.3 G,3.95 G\nfresh new,grows +200.0%,falls -75.0%\nfalls -75.0%,grows +200.0%,fresh "
            "new\ntrue\n");
}

}  // namespace
}  // namespace pmukit::ibs::test
