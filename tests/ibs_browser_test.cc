// The pages of `ibs report` and `ibs diff`, used in Chromium with real clicks and keys.

#include <string>
#include <utility>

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
      print find(":target").textContent + " " + find(":target ~ .code").textContent.includes("return item->value")
      click find(":target ~ .code a")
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

}  // namespace
}  // namespace pmukit::ibs::test
