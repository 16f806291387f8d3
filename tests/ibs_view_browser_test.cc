// `ibs view`, used in Chromium with real clicks, drags and keys. After each choice, the page's
// figures are held to those of the commands that it shows.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/served.h"
#include "pmukit/tests/shell.h"
#include "pmukit/tests/staged_run.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsSubsetOf;
using Texts = std::vector<std::string>;

// What the step `look` prints.
constexpr std::string_view kLook = R"js(print JSON.stringify((() => {
  const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
  const after = (element, selector) => !element || element.matches(selector) ? element : after(element.nextElementSibling, selector);
  const rows = (table) => all("tbody tr", table).map((row) => [...row.cells].map((cell) => cell.textContent).join(" "));
  const part = (start, table) => ({command: after(start, ".command")?.textContent ?? "", rows: rows(table ?? after(start, ".table"))});
  return {
    query: decodeURIComponent(location.search), choices: all(".choices b").map((one) => one.textContent.slice(2)),
    command: find(".command").textContent, samples: find("#totals b").textContent, lead: find(".lead").textContent,
    timeline: JSON.parse(find("#time-bars-data")?.textContent ?? "{}").charts?.[0].values.reduce((a, b) => a + b) ?? 0,
    flame: all("#flame button").map((one) => one.title),
    views: all("h2[id^=memory], h2[id^=samples]").map((one) => part(one)),
    code: all("#chosen-code").map((row) => part(row.closest(".table"), row.closest(".table"))),
    callers: all("h4").filter((one) => one.textContent == "Callers").slice(0, 1).map((one) => part(one, one.nextElementSibling)),
    layout: all("#chosen-layout").map((one) => part(one, after(one, "details").querySelector(".table:not(.facts)"))),
    target: find(":target")?.textContent ?? ""};
})()))js";

// What the page showed at each `look`.
std::vector<json> Use(const std::string& arguments, const std::string& steps) {
  const std::string look = absl::StrReplaceAll(kLook, {{"\n", " "}});
  WriteTestFile("steps",
                "size 1280 800\n" + absl::StrReplaceAll(steps + "\n", {{" look\n", look + "\n"}}));
  std::vector<json> pages;
  const std::string out = Out(StartViewer(arguments + " --no-browser") +
                              "$root/tests/drive_browser.py $address <steps");
  for (const std::string_view line : absl::StrSplit(out, '\n', absl::SkipEmpty()))
    pages.push_back(json::parse(line));
  return pages;
}

// A page has a row's cells in another order than text.
std::string Sorted(std::string_view row) {
  Texts words = absl::StrSplit(row, absl::ByAnyChar(" \t"), absl::SkipEmpty());
  std::erase_if(
      words, [](const std::string& word) { return word.starts_with('(') || word.ends_with(')'); });
  std::ranges::sort(words);
  return absl::StrJoin(words, " ");
}

Texts RowsOf(const json& part) {
  Texts rows;
  for (const std::string row : part["rows"]) rows.push_back(Sorted(row));
  return rows;
}

std::string OutputOf(const json& command, const std::string& more = "") {
  const Outcome outcome = Shell(command.get<std::string>() + more);
  EXPECT_EQ(outcome.status, 0) << command << outcome.err;
  return outcome.out;
}

Texts LinesOf(const json& command, const std::string& more = "") {
  Texts lines;
  const std::string text = OutputOf(command, more);
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
    lines.push_back(Sorted(line));
  return lines;
}

// `filters` must end the commands.
void ExpectFiguresOfCommands(const json& page, const std::string& filters) {
  SCOPED_TRACE(page["query"].dump());
  EXPECT_EQ(page["command"], "pmukit ibs report perf.data" + filters);
  const json report = json::parse(OutputOf(page["command"], " --format json"));
  EXPECT_EQ(page["samples"], report["samples"].dump());
  EXPECT_EQ(page["timeline"], report["samples"]);
  if (const std::string lead = page["lead"]; !report["time_share"].is_null()) {
    EXPECT_NEAR(std::stod(lead), 100 * report["time_share"].get<double>(), 0.051);
  }
  EXPECT_GE(page["views"].size(), 2);
  for (const json& view : page["views"]) {
    EXPECT_THAT(view["command"].get<std::string>(), EndsWith(filters));
    const Texts rows = RowsOf(view);
    const Texts lines = LinesOf(view["command"], " --top 100");
    ASSERT_GT(lines.size(), rows.size());
    EXPECT_EQ(rows, Texts(lines.end() - rows.size(), lines.end())) << view["command"];
  }
  for (const json& layout : page["layout"])
    EXPECT_THAT(RowsOf(layout), IsSubsetOf(LinesOf(layout["command"])));
  // Only the page has the code of a function without samples, and says why an instruction has no
  // data.
  for (const json& code : page["code"]) {
    if (!code["command"].get<std::string>().starts_with("pmukit ibs annotate")) continue;
    const Texts lines = LinesOf(code["command"]);
    for (const std::string row : code["rows"]) {
      if (row.find(" (") == std::string::npos) {
        EXPECT_THAT(lines, Contains(Sorted(row)));
      }
    }
  }
}

// A sample a microsecond. Thread 4100 has 300 misses in Read, and then 4101 has 200 hits in Count
// and 100 misses in Read. Last, 4102 has from 20 down to 1 misses in each of F0 to F19.
void Stage() {
  std::string source =
      "struct Item { char note[200]; long value; }; struct Sum { long all, count; };\n"
      "long Read(const Item* item) { return item->value; }\nlong Count(const Sum* sum) { return "
      "sum->count; }\n";
  Texts names = {"Read", "Count"};
  for (int i = 0; i < 20; ++i) {
    absl::StrAppend(&source, "long ", names.emplace_back(absl::StrCat("F", i)),
                    "(const Sum* sum) { return sum->all + ", i + 1, "; }\n");
  }
  StagedRun run(source, names);
  run.Add({.ip = run["Read"], .address = 4096, .latency = 300}, 300);
  run.Add({.ip = run["Count"], .address = 8200, .thread = 1}, 200);
  run.Add({.ip = run["Read"], .address = 4096, .latency = 100, .thread = 1}, 100);
  for (int i = 0; i < 20; ++i)
    run.Add({.ip = run[names[2 + i]], .address = 8192, .latency = 50, .thread = 2}, 20 - i);
  run.Save();
}

TEST(IbsViewBrowserTest, EachChoiceNarrowsThePageToTheFiguresOfItsCommand) {
  Stage();
  const std::vector<json> pages = Use("perf.data", R"(
      look
      click find("#chooser-threads summary")
      click find("#chooser-list [value='4101']")
      click find("#chooser-list [value='4102']")
      click find("#chooser-apply")
      look
      click find("#memory ~ .table td a", "local_dram")
      look
      click find("#memory ~ .table td a", "F15")
      look
      click find(".choices a", "Clear all")
      click find("#memory-by-member ~ .table td a", "Item")
      look
      click find("#samples-by-thread ~ .table td a")
      look)");
  ASSERT_EQ(pages.size(), 6);
  const struct {
    const char* filters;
    const char* samples;
  } wanted[] = {{"", "810"},
                {" --tid 4101,4102", "510"},
                {" --level local_dram --tid 4101,4102", "310"},
                {" --level local_dram --symbol '^F15$' --tid 4101,4102", "5"},
                {" --type '^Item$'", "400"},
                {" --tid 4100 --type '^Item$'", "300"}};
  for (size_t i = 0; i < pages.size(); ++i) {
    EXPECT_EQ(pages[i]["samples"], wanted[i].samples);
    ExpectFiguresOfCommands(pages[i], wanted[i].filters);
  }
  EXPECT_THAT(pages[3]["choices"].get<Texts>(),
              ElementsAre("Threads: 4101, 4102", "Function: F15", "Level: local_dram"));
  EXPECT_EQ(pages[3]["query"], "?level=local_dram&symbol=^F15$&tid=4101,4102");
  EXPECT_THAT(pages[3]["target"].get<std::string>(), HasSubstr("Sum.all"));
  EXPECT_THAT(pages[3]["code"].at(0)["command"].get<std::string>(), HasSubstr("annotate"));
  EXPECT_EQ(pages[3]["flame"].back(), "F15: 100.0%");
  EXPECT_THAT(pages[4]["layout"].at(0)["rows"].dump(), HasSubstr("value 100.0%"));
}

TEST(IbsViewBrowserTest, UndoNeverLeavesForAnotherSite) {
  EXPECT_THAT(Use("examples/synthetic-join.data", R"(
      print find("#chooser-undo").disabled
      click find("td a", "probe_table")
      print find("#chooser-undo").disabled
      click find("#chooser-undo")
      print find("#chooser-undo").disabled)"),
              ElementsAre(json(true), json(false), json(true)));
}

TEST(IbsViewBrowserTest, TheTimelineTakesADragOrKeysAndEachChoiceCanBeUndone) {
  Stage();
  // The 810 samples fill 52 bins of 15.625 microseconds.
  const std::vector<json> pages = Use("perf.data", R"(
      drag 0.61 0.32 find("#time-bars .bars")
      look
      focus find("#time-bars .bars")
      key ArrowRight
      key Shift+ArrowRight
      key Enter
      look
      reload
      look
      click find("#chooser-undo")
      look
      click find(".choices b a")
      look
      click find("#chooser [name=symbol]")
      type ^f1.$
      key Enter
      look)");
  ASSERT_EQ(pages.size(), 6);
  EXPECT_EQ(pages[0]["samples"], "251");
  ExpectFiguresOfCommands(pages[0], " --time +0.00025,+0.0005");
  // The narrowed timeline still counts from the capture's first sample.
  EXPECT_EQ(pages[1]["samples"], "31");
  ExpectFiguresOfCommands(pages[1], " --time +0.000265625,+0.000296875");
  EXPECT_EQ(pages[2], pages[1]);
  EXPECT_EQ(pages[3], pages[0]);
  EXPECT_EQ(pages[4]["samples"], "810");
  EXPECT_EQ(pages[5]["samples"], "55");
  ExpectFiguresOfCommands(pages[5], " --symbol '^f1.$'");
}

// A real recording, whose Walk is called by two functions, on arrays from two allocations.
TEST(IbsViewBrowserTest, AllocationsAndCallersOfARealRecordingAreThoseOfTheCommands) {
  WriteTestFile("walk.c", R"(#include <stdlib.h>
    enum { kCount = 1 << 21 };
    struct Cell { long key; char rest[56]; };
    __attribute__((noipa)) long Walk(struct Cell* cells, long steps) {
      long at = 0;
      while (steps-- > 0) at = (at * 5 + 12345 + cells[at].key) % kCount;
      return at;
    }
    __attribute__((noipa)) long Long(struct Cell* cells) { return 1 + Walk(cells, 2000000); }
    __attribute__((noipa)) long Short(struct Cell* cells) { return 1 + Walk(cells, 700000); }
    int main(void) {
      struct Cell* first = malloc(kCount * sizeof *first);
      struct Cell* second = malloc(kCount * sizeof *second);
      for (long i = 0; i < kCount; ++i) first[i].key = second[i].key = 4;
      return Long(first) + Short(second) == 0;
    })");
  ASSERT_EQ(
      Shell("gcc -g -O1 -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer walk.c -o walk && "
            "pmukit ibs record --software-clock --heap --call-graph dwarf,1024 -- ./walk")
          .status,
      0);
  const std::vector<json> pages = Use("perf.data", R"(
      look
      click [...document.querySelectorAll("#memory-by-allocation ~ .table td a")].find((one) => one.text.endsWith("walk.c:13"))
      look
      click find("#chooser-undo")
      click find("#flame button", "Walk")
      click find("#flame-status a", "Choose its own code")
      look
      click find("h4 + .table a", "Short")
      look
      click find("#chooser-undo")
      click find("#chooser-undo")
      click find("#flame-search")
      type ^(long|short)$
      click find("#flame-callers")
      print JSON.stringify([find("#flame-found").value, [...document.querySelectorAll("#flame button")].map((one) => one.title)]))");
  ASSERT_EQ(pages.size(), 5);
  ExpectFiguresOfCommands(pages[0], "");
  const std::string command = pages[1]["command"];
  EXPECT_THAT(command, EndsWith(R"(walk\.c:13$')"));
  ExpectFiguresOfCommands(pages[1], command.substr(command.find(" --allocation")));
  ExpectFiguresOfCommands(pages[2], " --symbol '^Walk$'");
  ExpectFiguresOfCommands(pages[3], " --on-stack '^Short$'");
  for (const json& page : {pages[2], pages[3]}) {
    const json& callers = page["callers"].at(0);
    ASSERT_FALSE(callers["rows"].empty());
    for (const std::string& row : RowsOf(callers)) {
      EXPECT_THAT(LinesOf(callers["command"]), Contains(Sorted("<- " + row)));
    }
  }
  EXPECT_EQ(pages[2]["callers"][0]["rows"].size(), 2);
  // Short only calls, and has its code all the same.
  EXPECT_THAT(pages[3]["code"].at(0)["rows"].dump(), HasSubstr("<Walk>"));

  const auto samples = [](const char* filter) {
    return json::parse(OutputOf("pmukit ibs report perf.data --format json ", filter))["samples"]
        .get<double>();
  };
  EXPECT_NEAR(std::stod(pages[4][0].get<std::string>()),
              100 * samples("--on-stack '^(long|short)$'") / samples(""), 0.051);
  EXPECT_THAT(pages[4][1].get<Texts>(), testing::AllOf(Contains(testing::StartsWith("main: ")),
                                                       testing::Not(Contains(HasSubstr("Walk")))));
}

}  // namespace
}  // namespace pmukit::ibs::test
