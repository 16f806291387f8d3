#include "pmukit/tests/parquet_peer.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/common/parquet/test_table.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;

// Both sides as text: addresses in hex, and no mark before a name that looks like a formula.
constexpr char kCompareCells[] = R"sql(
  CREATE MACRO address(x) AS '0x' || lpad(lower(hex(x)), 16, '0');
  CREATE TABLE ours AS SELECT row_number() OVER (), COLUMNS(*)::VARCHAR FROM (
    SELECT * EXCLUDE (cpu_generation, build_id, code_offset) REPLACE ($MORE
      address(ip) AS ip, address(branch_target) AS branch_target,
      address(data_address) AS data_address,
      address(data_physical_address) AS data_physical_address,
      address(fetch_physical_address) AS fetch_physical_address)
    FROM 'rows.parquet');
  CREATE TABLE theirs AS
    SELECT row_number() OVER (), regexp_replace(COLUMNS(*), '^''( *[=+@-])', '\1')
    FROM read_csv('rows.csv', header = true, all_varchar = true, quote = '"', escape = '"');
  (FROM ours EXCEPT FROM theirs LIMIT 2) UNION ALL (FROM theirs EXCEPT FROM ours LIMIT 2);
  SELECT string_agg(column_name) FROM (DESCRIBE 'rows.parquet');)sql";

std::string Succeeding(const std::string& script) {
  const Outcome outcome = Shell(script);
  EXPECT_EQ(outcome.status, 0) << script << ": " << outcome.err;
  return outcome.out;
}

void ExpectTotalsOfReport(const std::string& capture) {
  const std::string command = "pmukit ibs report --format json --top 1 '" + capture + "' ";
  const json report = json::parse(Succeeding(command));
  const json levels = report.value("levels", json::array());
  // Each view is of one event, and nothing waits for a prefetch.
  const auto event_of = [&](const std::string& view) -> std::string {
    const json event = json::parse(Succeeding(command + "--view " + view))["view_event"];
    return event.is_null() ? "" : event.get<std::string>();
  };
  std::string query =
      absl::Substitute(R"(
      CREATE VIEW timed AS FROM 'rows.parquet' WHERE event = '$0';
      CREATE VIEW accesses AS SELECT * REPLACE (if(prefetch, NULL, dc_miss_lat) AS dc_miss_lat)
        FROM 'rows.parquet' WHERE event = '$1';
      SELECT (SELECT count(*) FROM 'rows.parquet'), count(DISTINCT level) FROM accesses;)",
                       event_of("samples"), levels.empty() ? "" : event_of("memory"));
  std::string expected = absl::StrCat(report["samples"].dump(), "|", levels.size(), "\n");
  for (const json& level : levels) {
    const json& share = level["latency_share"];
    absl::SubstituteAndAppend(&query, R"(
        SELECT count(*) FILTER (load), count(*) FILTER (store), coalesce(sum(dc_miss_lat), 0),
          abs($1 - coalesce(sum(period * dc_miss_lat) /
                            (SELECT sum(period * dc_miss_lat) FROM accesses), 0)) < 1e-12
        FROM accesses WHERE level = '$0';)",
                              level["level"].get<std::string>(),
                              share.is_null() ? "0" : share.dump());
    absl::StrAppend(&expected, level["loads"].dump(), "|", level["stores"].dump(), "|",
                    level["latency_sum"].dump(), "|true\n");
  }
  for (const json& group : report.value("hottest", json::array())) {
    absl::SubstituteAndAppend(&query, R"(
        SELECT count(*), abs($2 - sum(period) / (SELECT sum(period) FROM timed)) < 1e-12
        FROM timed WHERE symbol = $$q$$$0$$q$$ AND "binary" = $$q$$$1$$q$$;)",
                              group["symbol"].get<std::string>(),
                              group["binary"].get<std::string>(), group["share"].dump());
    absl::StrAppend(&expected, group["samples"].dump(), "|true\n");
  }
  EXPECT_EQ(DuckDb(query), expected);
}

}  // namespace

std::string DuckDb(const std::string& statements) {
  WriteTestFile("statements.sql", statements);
  return Out("duckdb -bail -list -noheader -nullvalue NULL <statements.sql");
}

void ExpectDuckDbAgrees(const std::string& capture, const std::string& options) {
  SCOPED_TRACE(capture + " " + options);
  for (const char* const format : {"parquet", "csv"}) {
    Succeeding(absl::Substitute("pmukit ibs export '$0' $1 --format $2 -o rows.$2", capture,
                                options, format));
  }
  const char* const more =
      absl::StrContains(options, "--data") ? "address(wait_address) AS wait_address," : "";
  EXPECT_EQ(DuckDb(absl::StrReplaceAll(kCompareCells, {{"$MORE", more}})),
            Out("head -1 rows.csv | sed 's/$/,cpu_generation,build_id,code_offset/'"));
  ExpectTotalsOfReport(capture);
}

Question WriteAwkwardTable(const std::string& name) {
  constexpr size_t kRows = 9000;  // Enough for every encoding, and differences of every width.
  const internal::parquet::test::AwkwardTable table(kRows);
  WriteTestFile(name, table.Write(1000, 2, {.rows = 8400}));
  Question question = {"SELECT * FROM awkward;", ""};
  for (size_t row = 0; row < kRows; ++row) {
    for (const auto& column : table.columns()) {
      absl::StrAppend(&question.answer, table.cells().at(column.name)[row], "|");
    }
    question.answer.back() = '\n';
  }
  for (const auto& [column, literal] : {std::pair("unsigned_ends", "18446744073709551615"),
                                        {"unsigned_ends", "1"},
                                        {"signed_ends", "-1"},
                                        {"steps", "29"},
                                        {"flag", "false"},
                                        {"odd_text", "'\u00e9'"},
                                        {"texts_65537", "'t2222'"}}) {
    std::string cell = literal;
    std::erase(cell, '\'');
    absl::StrAppend(&question.query, "SELECT count(*) FROM awkward WHERE ", column, " = ", literal,
                    ";");
    absl::StrAppend(&question.answer, std::ranges::count(table.cells().at(column), cell), "\n");
  }
  return question;
}

void ExpectSameLines(const std::string& found, const std::string& expected) {
  const std::vector<std::string_view> ours = absl::StrSplit(found, '\n');
  const std::vector<std::string_view> theirs = absl::StrSplit(expected, '\n');
  EXPECT_EQ(ours.size(), theirs.size());
  for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    ASSERT_EQ(ours[i], theirs[i]) << "line " << i + 1;
  }
}

}  // namespace pmukit
