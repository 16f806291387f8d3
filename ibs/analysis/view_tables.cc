#include "pmukit/ibs/analysis/view_tables.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::Hex;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using enum Column::Style;

constexpr size_t kMostTargets = 3;

// A table without rows learns its columns from a row of these.
const std::string kNoName;
constexpr Function kNoFunction = {&kNoName, &kNoName};
constexpr Site kNoSite = {&kNoFunction, nullptr, 0};
constexpr Thread kNoThread = {0, 0, &kNoName, &kNoName};

Cell Share(double part, double whole) { return whole > 0 ? Cell(part / whole) : Cell(); }

void AddDistribution(RowBuilder& rows, const Histogram& histogram) {
  rows.Add("mean", "Mean", histogram.mean(), kTenths);
  for (const int percent : {50, 90, 99}) {
    rows.Add(absl::StrCat("p", percent), absl::StrCat("p", percent), histogram.Percentile(percent));
  }
}

void AddMemory(RowBuilder& rows, const Tally& tally, const Tally& total) {
  rows.Add("samples", "", tally.samples())
      .Add("loads", "Loads", tally.count(Flag::kLoad))
      .Add("stores", "Stores", tally.count(Flag::kStore))
      .Add("latency_sum", "", tally.histogram(Latency::kDcMiss).sum())
      .Add("latency_share", "Miss latency",
           Share(tally.weighted_latency(), total.weighted_latency()), kPercent);
  AddDistribution(rows, tally.histogram(Latency::kDcMiss));
}

void AddKey(RowBuilder& rows, const Group& group, Key by) {
  if (by <= Key::kBinary) AddCode(rows, *group.site, by);
  if (by == Key::kProcess) {
    rows.Add("pid", "PID", group.thread->pid)
        .Add("process", "Process", *group.thread->process_name);
  }
  if (by == Key::kThread) {
    rows.Add("pid", "PID", group.thread->pid)
        .Add("tid", "TID", group.thread->tid)
        .Add("thread", "Thread", *group.thread->name);
  }
  if (by == Key::kCpu) rows.Add("cpu", "CPU", group.number);
  if (by == Key::kPage) rows.Add("page", "Page", group.number ? Hex(*group.number) : Cell());
}

std::vector<std::string> MainTargets(const ViewResult& result, const Group& group) {
  std::vector<std::string> targets;
  for (const auto& [site, count] : result.TargetsOf(group)) {
    if (targets.size() < kMostTargets) {
      targets.push_back(
          absl::StrCat(Hex(site->address), " ", *site->function->name, " (", count, ")"));
    }
  }
  return targets;
}

void AddFigures(RowBuilder& rows, const ViewResult& result, const Tally& tally) {
  const View view = result.query().view;
  const Tally& total = result.total();
  if (view == View::kMemory) return AddMemory(rows, tally, total);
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

void AddGroup(RowBuilder& rows, const ViewResult& result, const Group& group, Cell targets) {
  AddFigures(rows, result, group.tally);
  if (result.query().view == View::kMemory) {
    const auto main = group.MainLevel();
    rows.Add("main_level", "Mostly from", main ? NameOf(main->first) : Cell())
        .Add("main_level_share", "", main ? main->second : Cell());
  }
  AddKey(rows, group, *result.query().by);
  if (result.query().view == View::kBranches) rows.Add("targets", "Targets", std::move(targets));
}

// For JSON alone.
Table TargetTable(const ViewResult& result, size_t top) {
  Table table = {
      "targets", {{"group", ""}, {"address", ""}, {"symbol", ""}, {"samples", ""}}, {}, true};
  size_t number = 0;
  for (const Group* const group : result.Top(top)) {
    ++number;
    for (const auto& [site, count] : result.TargetsOf(*group)) {
      table.rows.push_back({number, Hex(site->address), *site->function->name, count});
    }
  }
  return table;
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

void AddCode(RowBuilder& rows, const Site& site, Key by) {
  if (by == Key::kAddress) rows.Add("address", "Address", Hex(site.address));
  if (by == Key::kAddress || by == Key::kLine) {
    rows.Add("line", "Line", site.line != nullptr ? *site.line : Cell());
  }
  if (by != Key::kBinary) rows.Add("symbol", "Symbol", *site.function->name);
  rows.Add("binary", by == Key::kBinary ? "Binary" : "", *site.function->binary);
}

Table GroupTable(const ViewResult& result, size_t top, const std::string& key) {
  RowBuilder first(key);
  AddGroup(first.Next(), result, {&kNoSite, &kNoThread, std::nullopt, result.total()}, {});
  Table table = first.TakeColumns();
  std::vector<const Group*> groups = result.Top(top);
  const size_t count = groups.size();
  table.made_rows = {count, [&result, groups = std::move(groups)](size_t i) {
                       RowBuilder row;
                       AddGroup(row.Next(), result, *groups[i], MainTargets(result, *groups[i]));
                       return row.TakeRow();
                     }};
  return table;
}

Table LevelTable(const ViewResult& result, const std::string& key) {
  RowBuilder rows(key);
  for (size_t i = 0; i < kLevelCount; ++i) {
    const Tally& tally = result.OfLevel(static_cast<Level>(i));
    if (tally.samples() != 0) {
      AddMemory(rows.Next().Add("level", "Level", NameOf(static_cast<Level>(i))), tally,
                result.total());
    }
  }
  return rows.Take();
}

std::vector<Table> ViewTables(const ViewResult& result, size_t top) {
  const View view = result.query().view;
  RowBuilder rates("rates");
  RowBuilder latencies("latencies");
  if (view != View::kMemory) AddRates(result, rates);
  AddLatencies(result, latencies);
  std::vector<Table> tables;
  if (view != View::kSharing) tables = {rates.Take(), latencies.Take()};
  if (view == View::kMemory) tables.push_back(LevelTable(result, "levels"));
  if (result.query().by) tables.push_back(GroupTable(result, top, "groups"));
  if (result.query().by && view == View::kBranches) tables.push_back(TargetTable(result, top));
  return tables;
}

}  // namespace pmukit::ibs::internal
