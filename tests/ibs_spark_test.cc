// The Parquet export in pyarrow and in Spark. PMUKIT_SPARK is the conda prefix that has both.

#include <cstdlib>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gtest/gtest.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/made_up_fleet.h"
#include "pmukit/tests/parquet_peer.h"
#include "pmukit/tests/perf_peer.h"
#include "pmukit/tests/shell.h"

namespace pmukit::ibs::test {
namespace {

std::string RunScript(const std::string& arguments) {
  const Outcome outcome =
      Shell(R"(export JAVA_HOME=${PMUKIT_SPARK:?}/lib/jvm PATH=$PMUKIT_SPARK/bin:$PATH PYTHONUTF8=1
               python -B $root/tests/parquet_engines.py )" +
            arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

// A real recording is read too, whose totals come from the CSV, by DuckDB.
constexpr char kRealQuery[] =
    "SELECT count(*), sum(period), count(DISTINCT symbol), count(line), max(time) FROM recorded;";

std::string RecordAndExport() {
  const Outcome outcome = Shell(Perf() + R"( record -e cpu-clock -g -o real -- \
        g++ -fsyntax-only -xc++ -include vector /dev/null &&
      pmukit ibs export real -o real.csv &&
      pmukit ibs export real --format parquet --call-chain -o real.parquet)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return DuckDb(
      absl::StrCat("CREATE VIEW recorded AS FROM read_csv('real.csv', sample_size = -1, "
                   "types = {ip: VARCHAR});",
                   kRealQuery));
}

// Spark takes long to start, so there is one test.
TEST(EnginesTest, PyarrowAndSparkReadEveryEncodingAndAnswerThePagesQuestions) {
  const MadeUpFleet fleet;
  const Question awkward = WriteAwkwardTable("awkward.parquet");
  const std::string expected = absl::StrCat(absl::StrJoin(fleet.answers, ""), fleet.totals,
                                            RecordAndExport(), awkward.answer);
  WriteTestFile(
      "spark.sql",
      absl::StrCat(StatementsOfPage("spark"), kTotalsQuery,
                   "CREATE TEMPORARY VIEW recorded USING parquet OPTIONS (path 'real.parquet');",
                   kRealQuery,
                   "CREATE TEMPORARY VIEW awkward USING parquet OPTIONS (path 'awkward.parquet');",
                   awkward.query));
  for (const char* const arguments : {"pyarrow <spark.sql", "spark <spark.sql"}) {
    SCOPED_TRACE(arguments);
    ExpectSameLines(RunScript(arguments), expected);
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
