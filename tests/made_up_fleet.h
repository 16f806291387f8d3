#ifndef PMUKIT_TESTS_MADE_UP_FLEET_H_
#define PMUKIT_TESTS_MADE_UP_FLEET_H_

#include <string>
#include <vector>

namespace pmukit::ibs::test {

// Twenty hosts that run two versions of a program, on three generations and with four periods. The
// program is really built, but the samples are SYNTHETIC.
struct MadeUpFleet {
  // Writes HOST.data and fleet/HOST.parquet in the test's folder.
  MadeUpFleet();

  // What the queries of docs/ibs-fleets.md must give, worked out from the samples that were
  // written. They are in the page's order, and in the form of DuckDb().
  std::vector<std::string> answers;
  // Likewise for kTotalsQuery.
  std::string totals;
};

inline constexpr char kTotalsQuery[] =
    "SELECT count(*), sum(period), sum(dc_miss_lat), count(dc_miss), max(ip), "
    "count(DISTINCT build_id), count(rack) FROM samples;";

// The page's statements that make the view `samples` in that engine, and then those for any engine.
std::string StatementsOfPage(const std::string& engine);

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_TESTS_MADE_UP_FLEET_H_
