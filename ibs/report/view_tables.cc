#include "pmukit/ibs/report/view_tables.h"

#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using enum pmukit::internal::Column::Style;

constexpr Headline kHeadlines[] = {
    {.view = View::kMemory, .flag = Flag::kDcMiss, .label = "L1 misses", .unit = "of accesses"},
    {.view = View::kTlb, .flag = Flag::kL1TlbMiss, .label = "L1 TLB misses", .unit = "of accesses"},
    {.view = View::kTlb, .flag = Flag::kL2TlbMiss, .label = "L2 TLB misses", .unit = "of accesses"},
    {.view = View::kBranches,
     .flag = Flag::kMispredicted,
     .label = "Mispredicted",
     .unit = "of branches"},
    {.view = View::kFetch, .flag = Flag::kIcMiss, .label = "IC misses", .unit = "of fetches"},
};

void AddDistribution(RowBuilder& rows, const Histogram& histogram) {
  rows.Add("mean", "Mean", histogram.mean(), kTenths);
  for (const int percent : {50, 90, 99}) {
    rows.Add(absl::StrCat("p", percent), absl::StrCat("p", percent), histogram.Percentile(percent));
  }
}

// A clock cannot tell a count of misses, not even that it is 0.
Cell UnlessByClock(const ViewResult& result, uint64_t count) {
  return result.event().is_clock ? Cell() : Cell(count);
}

// Text has the misses beside the accesses, but CSV after the columns that it always had.
void AddMemory(RowBuilder& rows, const Tally& tally, uint64_t store_misses,
               const ViewResult& result) {
  const Tally& total = result.total();
  rows.Add("samples", "", tally.samples())
      .Add("loads", "Loads", tally.count(Flag::kLoad))
      .Add("stores", "Stores", tally.count(Flag::kStore))
      .Add("", "Miss rate", tally.rate(Flag::kDcMiss), kPercent)
      .Add("", "Store misses", UnlessByClock(result, store_misses))
      .Add("", "Load misses", UnlessByClock(result, tally.histogram(Latency::kDcMiss).count()))
      .Add("latency_sum", "",
           result.event().is_clock ? Cell() : Cell(tally.histogram(Latency::kDcMiss).sum()))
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

struct Outcome {
  AttributionWords wording;
  Portion portion;
};

Portion Without(const Portion& whole, const Portion& part) {
  return {whole.samples - part.samples, whole.cost - part.cost};
}

Portion TotalOf(const Coverage& coverage) {
  Portion total;
  for (const Portion& portion : coverage.by_attribution) total += portion;
  return total;
}

// They add up to all samples. The first is of those that have the name.
std::vector<Outcome> OutcomesOf(const ViewResult& result) {
  const Coverage& coverage = result.coverage();
  const KeySet keys = result.query().by;
  std::vector<Outcome> outcomes;
  if (keys.Meets(kTypeKeys)) {
    for (size_t i = 0; i < kAttributionCount; ++i) {
      outcomes.push_back({kAttributions[i], coverage.by_attribution[i]});
    }
    return outcomes;
  }
  if (keys.Has(Key::kAllocation) && !keys.Meets({Key::kVariable, Key::kArray})) {
    return {{{"attributed", "has an allocation"}, coverage.with_allocation},
            {{"no_allocation", "no address, or in no logged object"},
             Without(TotalOf(coverage), coverage.with_allocation)}};
  }
  const Portion& idle = coverage.by_attribution[static_cast<size_t>(Attribution::kNoAccess)];
  const Portion unmapped = Without(Without(TotalOf(coverage), coverage.with_mapping), idle);
  if (keys.Has(Key::kVariable)) {
    const Portion others = Without(Without(TotalOf(coverage), coverage.with_variable), idle);
    outcomes = {{{"attributed", "has a variable"}, coverage.with_variable},
                {{"no_variable", "no known variable, as on the heap"}, others}};
  } else if (keys.Has(Key::kArray)) {
    const Portion others = Without(Without(TotalOf(coverage), coverage.with_array), idle);
    outcomes = {{{"attributed", "has an array"}, coverage.with_array},
                {{"no_array", "in no known array"}, others}};
  } else {
    outcomes = {{{"attributed", "has a mapping"}, coverage.with_mapping},
                {{"no_mapping", "no address, or its mapping was not recorded"}, unmapped}};
  }
  outcomes.push_back({kAttributions[static_cast<size_t>(Attribution::kNoAccess)], idle});
  return outcomes;
}

std::string CostHeading(const ViewResult& result) {
  const View view = result.query().view;
  if (view == View::kSamples) return "Periods";
  if (result.event().is_clock) return "Waiting";
  return Heading(RanksByFlag(view) ? NameOf(FlagsOf(view).front())
                                   : NameOf(LatenciesOf(view).front()));
}

}  // namespace

std::span<const Headline> Headlines() { return kHeadlines; }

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

void AddMisses(RowBuilder& rows, const ViewResult& result, const Tally& tally,
               uint64_t store_misses) {
  rows.Add("misses", "", UnlessByClock(result, tally.count(Flag::kDcMiss)))
      .Add("miss_rate", "", tally.rate(Flag::kDcMiss))
      .Add("load_misses", "", UnlessByClock(result, tally.histogram(Latency::kDcMiss).count()))
      .Add("store_misses", "", UnlessByClock(result, store_misses));
}

void AddFigures(RowBuilder& rows, const ViewResult& result, const Group& group) {
  const Tally& tally = group.tally;
  const View view = result.query().view;
  const Tally& total = result.total();
  if (view == View::kMemory) return AddMemory(rows, tally, group.store_misses, result);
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
    if (tally.samples() == 0 || result.event().is_clock) continue;
    AddMemory(rows.Next().Add("level", "Level", NameOf(level)).LinkTo(PageIdOf(level)), tally,
              result.StoreMissesOf(level), result);
    AddMisses(rows, result, tally, result.StoreMissesOf(level));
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

std::string WaitingInWords(const ViewResult& result) {
  const ClockTime* const time = result.clock_time();
  if (time == nullptr) return "";
  const char* const what = result.query().view == View::kSharing ? "contended lines" : "memory";
  const std::optional<double> share = result.time_share();
  std::string words =
      share ? absl::StrFormat("%.1f%% of the time went into waiting for %s", 100 * *share, what)
            : absl::StrCat("It is not known how much of the time went into waiting for ", what);
  for (const auto& [part, where] :
       {std::pair(time->without_code, "code that could not be read"),
        std::pair(time->without_address,
                  "loads whose addresses were lost, for lack of optimisation"),
        std::pair(time->in_kernel, "the kernel, which is not judged")}) {
    if (10 * part < time->all) continue;
    absl::StrAppendFormat(&words, "; %.1f%% was in %s", 100 * Share(part, time->all).value_or(0),
                          where);
  }
  return words;
}

pmukit::internal::Fact AttributedShare(const ViewResult& result) {
  return {"attributed_share", "",
          Share(OutcomesOf(result).front().portion.samples, result.total().samples())};
}

pmukit::internal::Table CoverageTable(const ViewResult& result) {
  const Portion total = TotalOf(result.coverage());
  const std::vector<Outcome> outcomes = OutcomesOf(result);
  RowBuilder rows("attribution");
  for (const auto& [wording, portion] : outcomes) {
    const bool is_first = &wording == &outcomes.front().wording;
    if (portion.samples == 0 && (total.samples == 0 || !is_first)) continue;
    rows.Next()
        .Add("name", "", wording.key)
        .Add("", "Attribution", wording.text)
        .Add("samples", "Samples", portion.samples)
        .Add("share", "Share", Share(portion.samples, total.samples), kPercent)
        .Add("cost_share", CostHeading(result), Share(portion.cost, total.cost), kPercent);
  }
  return rows.Take();
}

}  // namespace pmukit::ibs::internal
