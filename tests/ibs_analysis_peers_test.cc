// Symbols against perf on a real program, and the exports and the page in the tools that read them.

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/program.h"
#include "pmukit/tests/browser.h"
#include "pmukit/tests/perf_peer.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Counts = std::map<std::string, int>;

const std::string kExample = " examples/synthetic-join.data ";

void BuildProgram(const std::string& compiler = "g++") {
  WriteTestFile("lib.cc",
                "namespace lib {\nint Mix(int x) {\n  for (int i = 0; i < 9; ++i) x = x * 31 + "
                "i;\n  return x;\n}\n}\n"
                "extern \"C\" int Work(int x) { return lib::Mix(x); }\n");
  WriteTestFile("app.cc", R"(#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>
template <int kTurns> int Spin(int (*work)(int)) { int x = 0; for (int i = 0; i < kTurns; ++i) x += work(i) + (i % 64 ? 0 : getppid()); return x; }
int main(int argc, char** argv) {
  const auto work = reinterpret_cast<int (*)(int)>(dlsym(dlopen("./lib.so", RTLD_NOW), "Work"));
  if (argc == 1 && fork() == 0) { Spin<5000000>(work); execl(argv[0], argv[0], "again", nullptr); }
  Spin<9000000>(work);
  wait(nullptr);
})");
  Out(compiler + " -g -shared -fPIC -Wl,--build-id lib.cc -o lib.so && " + compiler +
      " -g -Wl,--build-id app.cc -o app");
}

// Code without a name is added up under "?". So are PLT stubs, which perf 6.1 misnames.
std::string Comparable(const std::string& name) {
  return RE2::PartialMatch(name, R"(^0x|^000|\+0x|@plt$|^_init$)") ? "?" : name;
}

Counts OurCounts(const std::string& options = "") {
  Counts counts;
  const json report = json::parse(
      Shell("pmukit ibs report a --view samples --format json --buildid-dir cache " + options).out);
  for (const json& group : report["groups"]) {
    counts[Comparable(group["symbol"])] += group["samples"].get<int>();
  }
  return counts;
}

TEST(IbsSymbolsTest, CountsEqualPerfsWhereverTheFilesAre) {
  BuildProgram();
  ASSERT_EQ(Shell(Perf() + " --buildid-dir $PWD/cache record -e cpu-clock -g -o a ./app").status,
            0);
  Counts perfs;
  const std::string text =
      Shell(Perf() +
            " --buildid-dir $PWD/cache report -i a --stdio --no-children -g none -F sample,sym")
          .out;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    int count = 0;
    std::string name;
    if (RE2::FullMatch(line, R"(\s*(\d+)\s+\[.\] (.*?)\s*)", &count, &name)) {
      perfs[Comparable(name)] += count;
    }
  }
  EXPECT_GT(perfs["lib::Mix"], 100);
  EXPECT_GT(perfs["Spin<5000000>"], 0);
  EXPECT_EQ(OurCounts(), perfs);
  EXPECT_THAT(Shell("pmukit ibs export a --format folded").out,
              testing::ContainsRegex("app;.*main;Spin<5000000>;Work;lib::Mix [0-9]+"));

  Out("mkdir -p root$PWD; cp lib.so root$PWD; echo 'int Other(int x) { return x; }' | cat - lib.cc "
      "| g++ -xc++ -shared -fPIC - -o lib.so");
  EXPECT_EQ(OurCounts()["lib::Mix"], perfs["lib::Mix"]) << "from the cache";
  Out("rm -r cache");
  EXPECT_EQ(OurCounts("--symfs root")["lib::Mix"], perfs["lib::Mix"]);
  EXPECT_EQ(OurCounts().count("lib::Mix") + OurCounts().count("Other"), 0);
  EXPECT_THAT(Shell("pmukit ibs report a").err, HasSubstr("lib.so: its build id differs"));
}

TEST(IbsSymbolsTest, IbsSamplesGetLinesFromSeparateDebugFiles) {
  for (const char* compiler : {"g++", "clang++-19"}) {
    BuildProgram(compiler);
    const uint64_t place =
        std::stoull(Out("objdump -dl lib.so | grep -A1 -m1 'lib.cc:3' | tail -1"), nullptr, 16);
    Out("objcopy --only-keep-debug lib.so lib.debug; objcopy -S --add-gnu-debuglink=lib.debug "
        "lib.so");
    CaptureWriter writer(kZen4Machine);
    writer.AddMapping({0x7f0000000000, 0x10000, 0, TestPath("lib.so")}, {1});
    writer.AddSample(Pmu::kOp,
                     {0x60000, 0x7f0000000000 + place, 0, 0x13, 0x200'00160081, 0x5000, 0x9000, 0});
    WriteTestFile("a", writer.Bytes());
    EXPECT_THAT(Out("pmukit ibs report a --view memory --by line --symfs /"),
                testing::ContainsRegex("remote_dram .*lib.cc:3 +lib::Mix"))
        << compiler;
  }
}

TEST(IbsExportTest, PprofAndDuckDbGetTheReportsTotals) {
  const json report = json::parse(Out("pmukit ibs report --view memory --format json" + kExample));
  const std::string latency = report["latencies"][0]["sum"].dump();
  const std::string pprof = "HOME=$PWD go tool pprof -top -cum -symbolize=none ";
  Out("pmukit ibs export --format pprof --weight latency --event op -o p" + kExample);
  EXPECT_THAT(Out(pprof + "p"), testing::ContainsRegex(latency + "(cycles)? +100% +main"));
  EXPECT_THAT(Out(pprof + "-sample_index=samples p"),
              HasSubstr("of " + report["events"][1]["samples"].dump() + " total"));
  for (const std::string format : {"csv", "jsonl"}) {
    // A kernel address comes long after the rows from which DuckDB guesses types.
    CaptureWriter writer = RecordProgram(30000);
    writer.AddSample(Pmu::kOp, {0x60000, 0xffffffff81000000, 0, 0, 0, 0, 0, 0},
                     {6'000'000'000'000});
    WriteTestFile("long", writer.Bytes());
    Shell(absl::StrCat("pmukit ibs export --format ", format, " long -o long.", format));
    Out(absl::StrCat("pmukit ibs export --format ", format, " -o a.", format, kExample));
    EXPECT_EQ(Out(absl::StrCat("duckdb -csv -noheader -c \"SELECT count(*), sum(dc_miss_lat), "
                               "typeof(any_value(time)), typeof(any_value(dc_miss)) FROM 'a.",
                               format, "'\"")),
              "3000," + latency + ",BIGINT,BOOLEAN\n");
  }
  std::string query;
  ASSERT_TRUE(
      RE2::PartialMatch(ReadTestFile("docs/ibs-exports.md"), "(?s)```sql\n(.*?)```", &query));
  WriteTestFile("query", query);
  EXPECT_THAT(Out("duckdb -csv <query"), HasSubstr("synthetic,probe_table"));
  EXPECT_EQ(Out(R"(duckdb -csv -noheader -c "SELECT max(ip) FROM 'long.jsonl'")"),
            "0xffffffff81000000\n");
  WriteTestFile("query", query.substr(0, query.find(';') + 1) + "SELECT max(ip) FROM samples;");
  EXPECT_EQ(Out("duckdb -csv -noheader <query"), "0xffffffff81000000\n");
}

TEST(IbsPageTest, DrawsItsChartsSortsAndKeepsNamesAsText) {
  Out("cp" + kExample +
      "a; sed 's|scan_column|</script><img src=x>|' examples/perf-4100.map >perf-4100.map; pmukit "
      "ibs report a --html page.html >/dev/null");
  EXPECT_EQ(EvaluateInBrowser("page.html", R"(
    const heading = [...document.querySelectorAll('th')].find((one) => one.textContent == 'p50');
    heading.click();
    return [document.querySelectorAll('figure').length, document.querySelector('figure svg').getBoundingClientRect().width > 300,
            heading.ariaSort, document.querySelectorAll('img, [src], [href]:not([href^=\'#\'])').length, document.body.textContent.includes('<img src=x>'),
            (() => { const levels = [...document.querySelectorAll('th')].find((one) => one.textContent == 'Mean' && one.cellIndex == 4);
                     levels.click(); return levels.closest('table').rows[1].cells[0].textContent; })()];)"),
            "8,true,descending,0,true,remote_dram");
}

}  // namespace
}  // namespace pmukit::ibs::test
