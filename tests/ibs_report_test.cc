// `ibs report` and `ibs export`.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/program.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kExample = " examples/synthetic-join.data ";

json Report(const std::string& options) {
  return json::parse(Out("pmukit ibs report --format json" + kExample + options));
}

TEST(IbsReportTest, FindsWhatWasPlanted) {
  const json slowest = Report("")["slowest"][0];
  EXPECT_EQ(slowest["symbol"], "probe_table");
  EXPECT_EQ(slowest["main_level"], "remote_dram");
  EXPECT_EQ(Report("--view tlb")["groups"][0]["symbol"], "probe_table");
  const json branch = Report("--view branches")["groups"][0];
  EXPECT_EQ(branch["address"], "0x7f2000000610");
  EXPECT_EQ(branch["targets"][0]["address"], "0x7f2000000650");
  EXPECT_EQ(branch["targets"][0]["symbol"], "compare_keys");
  EXPECT_EQ(branch["targets"][0]["samples"], branch["taken"]);
  const json line = Report("--view sharing")["cache_lines"][0];
  EXPECT_EQ(line["sharing"], "false_sharing");
  EXPECT_EQ(line["offsets"], json({0, 8, 16, 24}));
  EXPECT_EQ(line["accesses"][0]["symbol"], "count_hits");
}

TEST(IbsReportTest, EveryViewTakesEveryKeyAndLosesNoSample) {
  for (const std::string view :
       {"memory", "tlb", "branches", "ops", "fetch", "sharing", "samples"}) {
    for (const std::string key :
         {"symbol", "line", "address", "binary", "process", "thread", "cpu", "page"}) {
      if (view == "fetch" && key == "page") continue;  // Wrong usage.
      const json report = Report(absl::StrCat("--view ", view, " --by ", key));
      int sum = 0;
      for (const json& group : report["groups"]) sum += group["samples"].get<int>();
      EXPECT_EQ(sum, report["view_samples"]) << view << key;
      EXPECT_GT(sum, 0);
    }
  }
}

TEST(IbsReportTest, AnEmptyCsvHasItsHeaderAndAWarning) {
  for (const char* verb :
       {"report --view memory --by line", "report --view tlb --by thread", "report --view branches",
        "report --view ops --by page", "report --view fetch", "report --view sharing",
        "report --view samples --by process --event ibs_op", "export"}) {
    const std::string command = absl::StrCat("pmukit ibs ", verb, kExample, "--format csv");
    const Outcome outcome = Shell(command + " --pid 9");
    EXPECT_EQ(outcome.out, Out(command + " | head -1")) << verb;
    EXPECT_THAT(outcome.err, HasSubstr("passes the filters")) << verb;
  }
}

TEST(IbsReportTest, FiltersAddUpAndCapturesMerge) {
  const auto samples = [](const std::string& options) {
    return Report(options)["samples"].get<int>();
  };
  EXPECT_EQ(samples("--on-cpu 0,2-3") + samples("--on-cpu 1 --pid 4100"), 3000);
  EXPECT_EQ(samples("--on-cpu '0, 1' --on-cpu 2-3"), 3000);
  EXPECT_EQ(samples("--time ,5000.01") + samples("--time 5000.010000001,"), 3000);
  EXPECT_LT(samples("--time ,5000.01"), 1500);
  EXPECT_EQ(Report("--symbol probe --event op --view samples")["groups"].size(), 1);
  Out("mkdir copy; cp" + kExample + "examples/*.map copy");
  EXPECT_EQ(Report("copy/synthetic-join.data")["hottest"][0]["samples"],
            2 * Report("")["hottest"][0]["samples"].get<int>());
  EXPECT_EQ(samples("--time $(pmukit ibs report" + kExample +
                    "| grep Time | grep -oP '[0-9.]+' | paste -sd,)"),
            3000);
  Out("cp" + kExample + "a; sed s/probe/other/ examples/perf-4100.map >perf-4100.map");
  EXPECT_EQ(Report("a --symbol _table --view samples")["groups"].size(), 2)
      << "each has its own JIT map";
  for (const char* bad : {"--pid x", "--time 5", "--time 2,1"}) {
    EXPECT_EQ(Shell("pmukit ibs report" + kExample + bad).status, 2) << bad;
  }
  for (const char* bad : {"--symfs none", "--kallsyms none", "--cpu 3"}) {
    EXPECT_EQ(Shell("pmukit ibs report" + kExample + bad).status, 1) << bad;
  }
}

TEST(IbsReportTest, ResultsDoNotDependOnThreadsOrTheContainer) {
  Out("make_capture 20000 >a; make_capture 20000 pipe zstd >b");
  for (const std::string command : {"report --format json", "report --view branches", "export",
                                    "export --format pprof --event op"}) {
    EXPECT_EQ(Out("pmukit ibs " + command + " a -j 1 | cksum"),
              Out("cat b | pmukit ibs " + command + " - -j 5 | cksum"));
  }
}

TEST(IbsExportTest, RowsAgreeWithTheReportAndAreDocumented) {
  const json rows = json::parse(
      Out("pmukit ibs export --format jsonl" + kExample + "| paste -sd, | sed 's/.*/[&]/'"));
  ASSERT_EQ(rows.size(), 3000);
  int latency = 0;
  for (const json& row : rows) {
    EXPECT_EQ(!row["dc_miss_lat"].is_null(), row["load"] == true && row["dc_miss"] == true);
    latency += row["dc_miss_lat"].is_null() ? 0 : row["dc_miss_lat"].get<int>();
  }
  EXPECT_EQ(latency, Report("--view memory")["latencies"][0]["sum"]);
  EXPECT_EQ(Out("pmukit ibs export" + kExample + "| awk -F, '{print NF}' | sort -u"),
            std::to_string(rows[0].size()) + "\n");
  const std::string manual = ReadTestFile("docs/ibs-exports.md");
  for (const auto& [key, value] : rows[0].items()) EXPECT_THAT(manual, HasSubstr("`" + key + "`"));
}

TEST(IbsExportTest, NamesStayText) {
  CaptureWriter writer = RecordProgram(0);
  writer.AddName(CaptureWriter::kPid, "=1+1\xe4", {3});
  writer.AddSample(Pmu::kOp, {0x60000, 0x7f2000000000, 0, 0, 0, 0, 0, 0});
  WriteTestFile("a", writer.Bytes());
  WriteTestFile("perf-4100.map", "7f2000000000 10 a,\"b</script>\n");
  EXPECT_THAT(Out("pmukit ibs export a"), HasSubstr(",'=1+1\xef\xbf\xbd,\"a,\"\"b</script>\","));
  EXPECT_EQ(json::parse(Out("pmukit ibs export a --format jsonl"))["symbol"], "a,\"b</script>");
  EXPECT_THAT(Out("pmukit ibs report a --view samples --by thread --format csv"),
              HasSubstr(",'=1+1"));
  Out("pmukit ibs report a --html p >/dev/null");
  EXPECT_EQ(Out("grep -o '</script>' p | wc -l"), Out("grep -oE '<script[ >]' p | wc -l"));
}

}  // namespace
}  // namespace pmukit::ibs::test
