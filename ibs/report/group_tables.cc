#include "pmukit/ibs/report/group_tables.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::Hex;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using Groups = std::vector<const Group*>;

// Of a group's targets or callers, in text and CSV.
constexpr size_t kMostShown = 3;

// A table without rows learns its columns from a row of these.
const std::string kNoName;
constexpr Function kNoFunction = {&kNoName, &kNoName};
constexpr NamedSite kNoSite = {{&kNoFunction, nullptr, 0}, 0};
constexpr DataSite kNoData;
constexpr Thread kNoThread = {0, 0, &kNoName, &kNoName};

std::vector<std::string> MainTargets(const ViewResult& result, const Group& group) {
  std::vector<std::string> texts;
  for (const auto& [site, count] : result.TargetsOf(group)) {
    if (texts.size() == kMostShown) break;
    texts.push_back(absl::StrCat(Hex(site->address), " ", *site->function->name, " (", count, ")"));
  }
  return texts;
}

std::vector<std::string> MainCallers(const ViewResult& result, const Group& group) {
  std::vector<std::string> texts;
  for (const Caller& caller : result.CallersOf(group)) {
    if (texts.size() == kMostShown) break;
    texts.push_back(
        absl::StrCat(caller.share ? absl::StrFormat("%.1f%% ", 100 * *caller.share) : "",
                     *caller.function->name));
  }
  return texts;
}

std::vector<std::string> LevelsOf(const Group& group) {
  std::vector<std::string> texts;
  for (size_t i = 0; i < group.samples_by_level.size(); ++i) {
    const uint64_t samples = group.samples_by_level[i];
    if (samples != 0)
      texts.push_back(absl::StrCat(NameOf(static_cast<Level>(i)), " (", samples, ")"));
  }
  return texts;
}

Table TargetTable(const ViewResult& result, const Group& group) {
  Table table = {"", {{"address", ""}, {"symbol", ""}, {"samples", ""}}};
  for (const auto& [site, count] : result.TargetsOf(group)) {
    table.rows.push_back({Hex(site->address), *site->function->name, count});
  }
  return table;
}

Table CallerTable(const ViewResult& result, const Group& group) {
  Table table = {"", {{"symbol", ""}, {"binary", ""}, {"samples", ""}, {"share", ""}}};
  for (const auto& [function, samples, share] : result.CallersOf(group)) {
    table.rows.push_back({*function->name, *function->binary, samples, share});
  }
  return table;
}

Table LevelsTable(const Group& group) {
  Table table = {"", {{"level", ""}, {"samples", ""}, {"latency_share", ""}}};
  const double latency = group.tally.weighted_latency();
  for (size_t i = 0; i < group.samples_by_level.size(); ++i) {
    if (group.samples_by_level[i] == 0) continue;
    table.rows.push_back({NameOf(static_cast<Level>(i)), group.samples_by_level[i],
                          latency > 0 ? Cell(group.latency_by_level[i] / latency) : Cell()});
  }
  return table;
}

std::string HeadingOf(View view, Measure measure) {
  const bool is_weighted = !measure.is_ratio() && measure.kind > Measure::Kind::kPeriod;
  return absl::StrCat("By ", NameOf(view, measure), is_weighted ? " times period" : "");
}

void AddGroup(RowBuilder& rows, const ViewResult& result, const Group& group) {
  const Query query = result.query();
  const std::optional<double> measure = result.MeasureOf(group);
  if (query.measure)
    rows.Add("", HeadingOf(query.view, *query.measure), measure, StyleOf(*query.measure));
  const std::optional<double> time_share = result.TimeShareOf(group);
  rows.Add("", "Time", time_share, Column::Style::kPercent);
  AddFigures(rows, result, group);
  if (query.view == View::kMemory) {
    const auto main = group.MainLevel();
    rows.Add("main_level", "Mostly from", main ? NameOf(main->first) : Cell())
        .Add("main_level_share", "", main ? main->second : Cell());
  }
  if (query.children)
    rows.Add("self_share", "Self", result.SelfShareOf(group), Column::Style::kPercent);
  AddKeyColumns(group, query.by, rows);
  if (query.view == View::kBranches) {
    rows.Add("targets", "Targets", MainTargets(result, group)).AddInner("targets", "", [&] {
      return TargetTable(result, group);
    });
  }
  if (query.callers) {
    rows.Add("callers", "", MainCallers(result, group)).AddInner("callers", "", [&] {
      return CallerTable(result, group);
    });
  }
  if (query.view == View::kMemory) {
    AddMisses(rows, result, group.tally, group.store_misses);
    rows.Add("levels", "", LevelsOf(group)).AddInner("levels", "", [&] {
      return LevelsTable(group);
    });
  }
  if (query.measure) rows.Add("measure", "", measure);
  AddLastKeyColumns(group, query.by, rows);
  if (IsOfMemory(query.view)) rows.Add("time_share", "", time_share);
}

// Text leaves out the binary, unless a name would then stand for two functions.
void TellNamesApart(const Groups& groups, Table& table) {
  const auto binary = std::ranges::find(table.columns, "binary", &Column::key);
  if (binary == table.columns.end()) return;
  absl::flat_hash_map<const std::string*, const Function*> functions;
  for (const Group* const group : groups) {
    const Function* const function = group->site->function;
    if (functions.try_emplace(function->name, function).first->second != function)
      binary->heading = "Binary";
  }
}

// Each group's row is followed by one for each of its main callers.
void AddCallerRows(const ViewResult& result, const Groups& groups, Table& table) {
  size_t column = 0;
  for (size_t i = 0; i < table.columns.size() && table.columns[column].key != "symbol"; ++i) {
    if (!table.columns[i].heading.empty()) column = i;
  }
  table.kind = Table::Kind::kOrdered;
  table.lazy_rows = [&result, groups, column, own = table](pmukit::internal::RowSink sink) {
    auto group = groups.begin();
    return own.ForEachRow([&](const std::vector<Cell>& row) {
      bool goes_on = sink(row);
      std::vector<Cell> under(row.size());
      for (const std::string& caller : MainCallers(result, **group++)) {
        under[column] = "  <- " + caller;
        goes_on = goes_on && sink(under);
      }
      return goes_on;
    });
  };
}

}  // namespace

Column::Style StyleOf(Measure measure) {
  return measure.kind == Measure::Kind::kRate ? Column::Style::kPercent
         : measure.is_ratio()                 ? Column::Style::kTenths
                                              : Column::Style::kPlain;
}

Table GroupTable(const ViewResult& result, size_t top, const std::string& key, bool for_people) {
  const Groups groups = result.Top(top);
  RowBuilder first(key);
  AddGroup(first.Next(), result, {{&kNoSite, &kNoThread, &kNoData}, result.total()});
  Table table = first.TakeLazy(groups.size(), [&result, groups](RowBuilder& rows, size_t i) {
    AddGroup(rows.Next(), result, *groups[i]);
  });
  if (for_people) TellNamesApart(groups, table);
  if (for_people && result.query().callers) AddCallerRows(result, groups, table);
  return table;
}

}  // namespace pmukit::ibs::internal
