#include "pmukit/ibs/report/view_tables.h"

#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using enum Column::Style;

Cell Share(double part, double whole) { return whole > 0 ? Cell(part / whole) : Cell(); }

void AddDistribution(RowBuilder& rows, const Histogram& histogram) {
  rows.Add("mean", "Mean", histogram.mean(), kTenths);
  for (const int percent : {50, 90, 99}) {
    rows.Add(absl::StrCat("p", percent), absl::StrCat("p", percent), histogram.Percentile(percent));
  }
}

// Text has the misses beside the accesses, but CSV after the columns that it always had.
void AddMemory(RowBuilder& rows, const Tally& tally, uint64_t store_misses, const Tally& total) {
  rows.Add("samples", "", tally.samples())
      .Add("loads", "Loads", tally.count(Flag::kLoad))
      .Add("stores", "Stores", tally.count(Flag::kStore))
      .Add("", "Miss rate", tally.rate(Flag::kDcMiss), kPercent)
      .Add("", "Store misses", store_misses)
      .Add("", "Load misses", tally.histogram(Latency::kDcMiss).count())
      .Add("latency_sum", "", tally.histogram(Latency::kDcMiss).sum())
      .Add("latency_share", "Miss latency",
           Share(tally.weighted_latency(), total.weighted_latency()), kPercent);
  AddDistribution(rows, tally.histogram(Latency::kDcMiss));
}

void AddRates(const ViewResult& result, RowBuilder& rows) {
  const Tally& total = result.total();
  for (const Flag flag : FlagsOf(result.query().view)) {
    if (!total.rate(flag)) continue;
    rows.Next()
        .Add("name", "What", NameOf(flag))
        .Add("samples", "Samples", total.count(flag))
        .Add("rate", "Rate", total.rate(flag), kPercent)
        .Add("mean_latency", Heading(NameOf(LatenciesOf(result.query().view).front())) + ": mean",
             total.mean_latency(flag), kTenths);
  }
}

void AddLatencies(const ViewResult& result, RowBuilder& rows) {
  for (const Latency latency : LatenciesOf(result.query().view)) {
    const Histogram& histogram = result.total().histogram(latency);
    if (histogram.count() == 0) continue;
    AddDistribution(rows.Next()
                        .Add("name", "Cycles of", NameOf(latency))
                        .Add("samples", "Samples", histogram.count())
                        .Add("sum", "", histogram.sum()),
                    histogram);
  }
}

}  // namespace

std::string Heading(std::string_view name) {
  std::string heading = absl::StrReplaceAll(name, {{"_lat", " latency"},
                                                   {"_", " "},
                                                   {"dc_miss", "miss"},
                                                   {"itlb", "iTLB"},
                                                   {"tlb", "TLB"},
                                                   {"hitm", "HITM"},
                                                   {"ic_", "IC "},
                                                   {"page_4k", "4K"},
                                                   {"page_2m", "2M"},
                                                   {"page_1g", "1G"}});
  if (!heading.starts_with("iTLB")) heading.front() = absl::ascii_toupper(heading.front());
  return heading;
}

void AddMisses(RowBuilder& rows, const Tally& tally, uint64_t store_misses) {
  rows.Add("misses", "", tally.count(Flag::kDcMiss))
      .Add("miss_rate", "", tally.rate(Flag::kDcMiss))
      .Add("load_misses", "", tally.histogram(Latency::kDcMiss).count())
      .Add("store_misses", "", store_misses);
}

void AddFigures(RowBuilder& rows, const ViewResult& result, const Group& group) {
  const Tally& tally = group.tally;
  const View view = result.query().view;
  const Tally& total = result.total();
  if (view == View::kMemory) return AddMemory(rows, tally, group.store_misses, total);
  rows.Add("samples", "Samples", tally.samples());
  if (view == View::kSamples) {
    rows.Add("share", "Share", Share(tally.weight(), total.weight()), kPercent);
    return;
  }
  for (const Flag flag : FlagsOf(view)) {
    // Where a view ranks by its first flag, text shows that count too.
    const bool ranks = flag == FlagsOf(view).front() && view != View::kOps && view != View::kFetch;
    rows.Add(NameOf(flag), ranks ? Heading(NameOf(flag)) : "",
             tally.rate(flag) ? tally.count(flag) : Cell());
    rows.Add(absl::StrCat(NameOf(flag), "_rate"), ranks ? "Rate" : Heading(NameOf(flag)),
             tally.rate(flag), kPercent);
  }
  rows.Add("latency_share", Heading(NameOf(LatenciesOf(view).front())) + ": share",
           Share(tally.weighted_latency(), total.weighted_latency()), kPercent);
  AddDistribution(rows, tally.histogram(LatenciesOf(view).front()));
  for (const Latency other : LatenciesOf(view).subspan(1)) {
    rows.Add(absl::StrCat(NameOf(other), "_mean"), Heading(NameOf(other)) + ": mean",
             tally.histogram(other).mean(), kTenths);
  }
}

Table LevelTable(const ViewResult& result, const std::string& key) {
  RowBuilder rows(key);
  for (size_t i = 0; i < kLevelCount; ++i) {
    const auto level = static_cast<Level>(i);
    const Tally& tally = result.OfLevel(level);
    if (tally.samples() == 0) continue;
    AddMemory(rows.Next().Add("level", "Level", NameOf(level)).LinkTo(PageIdOf(level)), tally,
              result.StoreMissesOf(level), result.total());
    AddMisses(rows, tally, result.StoreMissesOf(level));
  }
  // The level itself tells whether its accesses missed.
  Table table = rows.Take();
  for (Column& column : table.columns) {
    if (column.key.empty()) column.heading.clear();
  }
  return table;
}

std::vector<Table> TotalTables(const ViewResult& result) {
  const View view = result.query().view;
  RowBuilder rates("rates");
  RowBuilder latencies("latencies");
  if (view != View::kMemory) AddRates(result, rates);
  AddLatencies(result, latencies);
  std::vector<Table> tables;
  if (view != View::kSharing) tables = {rates.Take(), latencies.Take()};
  if (view == View::kMemory) tables.push_back(LevelTable(result, "levels"));
  return tables;
}

}  // namespace pmukit::ibs::internal
