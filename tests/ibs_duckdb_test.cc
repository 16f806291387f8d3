// The Parquet export in DuckDB.

#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/program.h"
#include "pmukit/ibs/testing/synthetic.h"
#include "pmukit/tests/made_up_fleet.h"
#include "pmukit/tests/parquet_peer.h"
#include "pmukit/tests/perf_peer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(DuckDbTest, ReadsEveryEncodingAndTrustsTheStatistics) {
  const Question question = WriteAwkwardTable("a.parquet");
  ExpectSameLines(DuckDb("CREATE VIEW awkward AS FROM 'a.parquet';" + question.query),
                  question.answer);
}

TEST(DuckDbTest, SyntheticCapturesGiveTheCellsOfTheCsvAndTheTotalsOfTheReport) {
  ExpectDuckDbAgrees("examples/synthetic-join.data", "--data");
  for (const Machine& machine : {kZen2Machine, kZen3Machine, kZen4Machine, kZen6Machine}) {
    WriteTestFile("a",
                  Synthesize({.machine = machine, .samples = 3000, .random_bits = true}).Bytes());
    ExpectDuckDbAgrees("a");
  }
  // It has two row groups, and a kernel address only at its end.
  CaptureWriter writer = RecordProgram(132'000);
  writer.AddSample(Pmu::kOp, {0x60000, 0xffffffff81000000, 0, 0, 0, 0, 0, 0}, {7'000'000'000'000});
  WriteTestFile("a", writer.Bytes());
  ExpectDuckDbAgrees("a");
  EXPECT_EQ(DuckDb("SELECT count(DISTINCT row_group_id), any_value(compression) "
                   "FROM parquet_metadata('rows.parquet');"
                   "SELECT count(*) FROM 'rows.parquet' WHERE ip > 9223372036854775807;"),
            "2|ZSTD\n1\n");
}

TEST(DuckDbTest, RealRecordingsDoToo) {
  WriteTestFile("app.cc", R"(#include <cstdlib>
#include <map>
    struct Page { long first; char rest[4088]; };
    [[gnu::noinline]] void Touch(Page* page) { page->first = 1; }
    [[gnu::noinline]] void Spin() { for (volatile int i = 0; i < 100000000; i = i + 1) {} }
    int main() {
      Page* pages = static_cast<Page*>(malloc(500 * sizeof(Page)));
      for (int i = 0; i < 500; ++i) Touch(pages + i);
      Spin();
    })");
  Out("g++ -g -Wl,--build-id app.cc -o app");
  ASSERT_EQ(Shell(Perf() + " record -e page-faults -c 1 -d -o faults ./app").status, 0);
  ExpectDuckDbAgrees("faults", "--data");
  EXPECT_EQ(DuckDb("SELECT count(*) > 0 FROM 'rows.parquet' WHERE data_member = 'first';"),
            "true\n");
  const std::string build_id = Out("readelf -n app | grep -oP 'Build ID: \\K.*'");
  EXPECT_EQ(DuckDb("SELECT DISTINCT build_id FROM 'rows.parquet' WHERE symbol = 'Touch';"),
            build_id);
  ASSERT_EQ(Shell(Perf() + " record --buildid-mmap -e cpu-clock -g -o clock ./app").status, 0);
  ExpectDuckDbAgrees("clock");

  // binutils finds the same build, and the same function at each offset.
  EXPECT_EQ(DuckDb("SELECT DISTINCT build_id FROM 'rows.parquet' WHERE symbol = 'Spin';"),
            build_id);
  WriteTestFile(
      "offsets",
      DuckDb("SELECT DISTINCT hex(code_offset) FROM 'rows.parquet' WHERE symbol = 'Spin';"));
  EXPECT_EQ(Out("addr2line -Cfe app <offsets | grep -v : | sort -u"), "Spin()\n");

  ASSERT_EQ(Shell("pmukit ibs export clock --format parquet --call-chain -o chains.parquet").status,
            0);
  WriteTestFile("stacks", DuckDb(R"(
      SELECT thread || ';' || array_to_string(list_reverse(call_chain), ';') AS stack
      FROM 'chains.parquet' GROUP BY stack;)"));
  EXPECT_THAT(Out("sort stacks"), HasSubstr(";main;Spin\n"));
  EXPECT_EQ(Out("sort stacks"),
            Shell("pmukit ibs export clock --format folded | sed 's/ [0-9]*$//' | sort").out);
}

TEST(DuckDbTest, AnExportOfNoSamplesHasItsColumnsAndVersion) {
  Shell("pmukit ibs export examples/synthetic-join.data --format parquet --pid 1 -o a.parquet");
  EXPECT_EQ(DuckDb("SELECT count(*), typeof(max(ip)), typeof(max(time)) FROM 'a.parquet';"
                   "SELECT decode(value) FROM parquet_kv_metadata('a.parquet') "
                   "WHERE decode(key) = 'pmukit.ibs.schema_version';"),
            "0|UBIGINT|BIGINT\n2\n");
}

TEST(DuckDbTest, ThePagesQueriesGiveWhatItShowsAndWhatTheReportDoes) {
  const MadeUpFleet fleet;
  const std::string answers = absl::StrJoin(fleet.answers, "");
  EXPECT_EQ(DuckDb(StatementsOfPage("duckdb") + kTotalsQuery), answers + fleet.totals);
  const std::string page = absl::StrReplaceAll(ReadTestFile("docs/ibs-fleets.md"), {{" ", ""}});
  for (const std::string_view line : absl::StrSplit(answers, '\n', absl::SkipEmpty())) {
    EXPECT_TRUE(absl::StrContains(page, absl::StrCat("\n|", line, "|\n"))) << line;
  }

  const json report =
      json::parse(Shell("pmukit ibs report shop-??.data --event cnt_ctl --view memory "
                        "--by member --format json")
                      .out);
  // The report has a row for each layout of a type, and the query only one for its name.
  std::map<std::string, double> shares;
  for (const json& group : report["groups"]) {
    if (group["member"].is_null()) continue;
    shares[group["type"].get<std::string>() + "|" + group["member"].get<std::string>()] +=
        group["latency_share"].get<double>();
  }
  ASSERT_EQ(shares.size(), 3);
  for (const auto& [member, share] : shares) {
    EXPECT_THAT(fleet.answers[1], HasSubstr(absl::StrFormat("%s|19|%.1f\n", member, 100 * share)));
  }
  // Each instruction has another address on each host, but one identity in each build.
  EXPECT_EQ(DuckDb("SELECT count(DISTINCT ip), count(DISTINCT (build_id, code_offset)) "
                   "FROM 'fleet/*.parquet' WHERE symbol = 'PriceOf';"),
            "20|2\n");
}

}  // namespace
}  // namespace pmukit::ibs::test
