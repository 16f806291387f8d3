#include "pmukit/ibs/analysis/tables.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::Hex;
using pmukit::internal::Report;
using pmukit::internal::Table;
using enum Column::Style;

constexpr size_t kMostTargets = 3;

// A table without rows learns its columns from a row of these.
const std::string kNoName;
constexpr Function kNoFunction = {&kNoName, &kNoName};
constexpr Site kNoSite = {&kNoFunction, nullptr, 0};
constexpr Thread kNoThread = {0, 0, &kNoName, &kNoName};

// Builds a table whose rows name their columns as they go.
class Rows {
 public:
  explicit Rows(std::string key) : table_{std::move(key), {}} {}

  Rows& Next() {
    table_.rows.emplace_back();
    return *this;
  }
  Rows& Add(std::string_view key, std::string_view heading, Cell cell,
            Column::Style style = kPlain) {
    if (table_.rows.size() == 1) {
      table_.columns.push_back({std::string(key), std::string(heading), style});
    }
    table_.rows.back().push_back(std::move(cell));
    return *this;
  }
  Table Take() { return std::move(table_); }
  Table TakeColumns() {
    table_.rows.clear();
    return Take();
  }

 private:
  Table table_;
};

Cell Share(double part, double whole) { return whole > 0 ? Cell(part / whole) : Cell(); }

void AddDistribution(Rows& rows, const Histogram& histogram) {
  rows.Add("mean", "Mean", histogram.mean(), kTenths);
  for (const int percent : {50, 90, 99}) {
    rows.Add(absl::StrCat("p", percent), absl::StrCat("p", percent), histogram.Percentile(percent));
  }
}

void AddMemory(Rows& rows, const Tally& tally, const Tally& total) {
  rows.Add("samples", "", tally.samples())
      .Add("loads", "Loads", tally.count(Flag::kLoad))
      .Add("stores", "Stores", tally.count(Flag::kStore))
      .Add("latency_sum", "", tally.histogram(Latency::kDcMiss).sum())
      .Add("latency_share", "Miss latency",
           Share(tally.weighted_latency(), total.weighted_latency()), kPercent);
  AddDistribution(rows, tally.histogram(Latency::kDcMiss));
}

void AddCode(Rows& rows, const Site& site, Key by) {
  if (by == Key::kAddress) rows.Add("address", "Address", Hex(site.address));
  if (by == Key::kAddress || by == Key::kLine) {
    rows.Add("line", "Line", site.line != nullptr ? *site.line : Cell());
  }
  if (by != Key::kBinary) rows.Add("symbol", "Symbol", *site.function->name);
  rows.Add("binary", by == Key::kBinary ? "Binary" : "", *site.function->binary);
}

void AddKey(Rows& rows, const Group& group, Key by) {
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

void AddFigures(Rows& rows, const ViewResult& result, const Tally& tally) {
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

void AddGroup(Rows& rows, const ViewResult& result, const Group& group, Cell targets) {
  AddFigures(rows, result, group.tally);
  if (result.query().view == View::kMemory) {
    const auto main = group.MainLevel();
    rows.Add("main_level", "Mostly from", main ? NameOf(main->first) : Cell())
        .Add("main_level_share", "", main ? main->second : Cell());
  }
  AddKey(rows, group, *result.query().by);
  if (result.query().view == View::kBranches) rows.Add("targets", "Targets", std::move(targets));
}

Table GroupTable(const ViewResult& result, size_t top, const std::string& key) {
  Rows rows(key);
  if (result.group_count() == 0) {
    AddGroup(rows.Next(), result, {&kNoSite, &kNoThread, std::nullopt, result.total()}, {});
    return rows.TakeColumns();
  }
  for (const Group* const group : result.Top(top)) {
    AddGroup(rows.Next(), result, *group, MainTargets(result, *group));
  }
  return rows.Take();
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

Table LevelTable(const ViewResult& result, const std::string& key) {
  Rows rows(key);
  for (size_t i = 0; i < kLevelCount; ++i) {
    const Tally& tally = result.OfLevel(static_cast<Level>(i));
    if (tally.samples() != 0) {
      AddMemory(rows.Next().Add("level", "Level", NameOf(static_cast<Level>(i))), tally,
                result.total());
    }
  }
  return rows.Take();
}

void AddRates(const ViewResult& result, Rows& rows) {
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

void AddLatencies(const ViewResult& result, Rows& rows) {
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

std::vector<LineAccess> Busiest(std::vector<LineAccess> accesses) {
  constexpr size_t kShown = 6;
  std::ranges::stable_sort(accesses, {},
                           [](const LineAccess& one) { return ~(one.hits_modified + one.stores); });
  accesses.resize(std::min(accesses.size(), kShown));
  std::ranges::stable_sort(accesses, {}, &LineAccess::offset);
  return accesses;
}

std::vector<Table> SharingTables(const Analysis& analysis, size_t top, bool every_access) {
  constexpr std::string_view kVerdicts[] = {"unknown", "false_sharing", "true_sharing"};
  std::vector<ContendedLine> lines = analysis.ContendedLines();
  lines.resize(std::min(lines.size(), top));
  const bool none = lines.empty();
  if (none) lines.emplace_back();
  Rows line_rows("cache_lines");
  Rows access_rows("accesses");
  for (const ContendedLine& line : lines) {
    const size_t number = &line - lines.data() + 1;
    std::set<int64_t> threads;
    std::set<int64_t> offsets;
    for (const LineAccess& access : line.accesses) {
      threads.insert(access.thread->tid);
      offsets.insert(access.offset);
    }
    for (const LineAccess& access : every_access ? line.accesses : Busiest(line.accesses)) {
      access_rows.Next()
          .Add("number", "Cache line", number)
          .Add("offset", "Offset", access.offset)
          .Add("bytes", "Bytes", access.bytes != 0 ? access.bytes : Cell())
          .Add("loads", "Loads", access.loads)
          .Add("stores", "Stores", access.stores)
          .Add("hitm", "HITM", access.hits_modified)
          .Add("tid", "TID", access.thread->tid)
          .Add("thread", "Thread", *access.thread->name);
      AddCode(access_rows, *access.site, Key::kAddress);
    }
    line_rows.Next()
        .Add("number", "Cache line", number)
        .Add("data_address", "Data address", Hex(line.address))
        .Add("pid", "PID", line.pid)
        .Add("hitm", "HITM", line.hits_modified)
        .Add("sharing", "Sharing", kVerdicts[static_cast<size_t>(line.sharing)])
        .Add("threads", "Threads", threads.size())
        .Add("offsets", "Offsets", std::vector(offsets.begin(), offsets.end()));
  }
  std::vector<Table> tables = {none ? line_rows.TakeColumns() : line_rows.Take(),
                               access_rows.Take()};
  tables.back().inside_previous = true;
  return tables;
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

Report SummaryOf(const Analysis& analysis) {
  uint64_t samples = 0;
  Rows events("events");
  for (const auto& [name, count] : analysis.samples_by_event()) {
    samples += count;
    events.Next().Add("name", "", name).Add("samples", "", count);
  }
  const auto times = analysis.times();
  const auto seconds = [](uint64_t time) {
    return absl::StrFormat("%d.%06d", time / 1'000'000'000, time % 1'000'000'000 / 1000);
  };
  Table notes = {"notes", {{"message", "Note"}}};
  for (const std::string& note : analysis.notes()) notes.rows.push_back({note});
  const std::string of_events =
      absl::StrJoin(analysis.samples_by_event(), ", ", absl::PairFormatter(" "));
  return {
      {{"samples", "Samples", samples, samples == 0 ? "" : absl::StrCat("(", of_events, ")")},
       {"lost", "", analysis.lost()},
       {"first_time_ns", "", times ? times->first : Cell()},
       {"last_time_ns", "", times ? times->second : Cell()},
       {"", "Time",
        times ? absl::StrCat(seconds(times->first), " to ", seconds(times->second + 999)) : Cell(),
        "s"}},
      {events.Take(), std::move(notes)}};
}

std::vector<Table> TablesOf(const Analysis& analysis, const ViewResult& result, size_t top,
                            bool every_access) {
  const View view = result.query().view;
  Rows rates("rates");
  Rows latencies("latencies");
  if (view != View::kMemory && view != View::kSharing) AddRates(result, rates);
  if (view != View::kSharing) AddLatencies(result, latencies);
  std::vector<Table> tables = {rates.Take(), latencies.Take()};
  if (view == View::kMemory) tables.push_back(LevelTable(result, "levels"));
  if (view == View::kSharing) tables = SharingTables(analysis, top, every_access);
  if (result.query().by) tables.push_back(GroupTable(result, top, "groups"));
  if (result.query().by && view == View::kBranches) tables.push_back(TargetTable(result, top));
  return tables;
}

std::vector<Query> OverviewQueries(Key by) {
  return {{View::kMemory, by}, {View::kTlb},   {View::kBranches},
          {View::kOps},        {View::kFetch}, {View::kSamples, by}};
}

Report OverviewOf(const Analysis& analysis, size_t top) {
  constexpr Flag kHeadlines[] = {Flag::kDcMiss, Flag::kL1TlbMiss, Flag::kL2TlbMiss,
                                 Flag::kMispredicted, Flag::kIcMiss};
  constexpr const char* kLabels[] = {"L1 misses", "L1 TLB misses", "L2 TLB misses", "Mispredicted",
                                     "IC misses"};
  constexpr const char* kOf[] = {"of accesses", "of accesses", "of accesses", "of branches",
                                 "of fetches"};
  Report report = SummaryOf(analysis);
  for (size_t i = 0; i < std::size(kHeadlines); ++i) {
    const auto result = std::ranges::find_if(analysis.results(), [&](const ViewResult& one) {
      return std::ranges::count(FlagsOf(one.query().view), kHeadlines[i]) > 0;
    });
    const std::optional<double> rate = result->total().rate(kHeadlines[i]);
    report.facts.push_back({absl::StrCat(NameOf(kHeadlines[i]), "_rate"), "", rate});
    report.facts.push_back(
        {"", kLabels[i], rate ? absl::StrFormat("%.1f%%", 100 * *rate) : Cell(), kOf[i]});
  }
  const ViewResult& memory = analysis.results().front();
  const auto samples = std::ranges::find(analysis.results(), View::kSamples,
                                         [](const ViewResult& one) { return one.query().view; });
  report.csv_table = report.tables.size() + (memory.total().samples() != 0 ? 0 : 2);
  report.tables.insert(report.tables.end(),
                       {LevelTable(memory, "levels"), GroupTable(memory, top, "slowest"),
                        GroupTable(*samples, top, "hottest")});
  return report;
}

}  // namespace pmukit::ibs::internal
