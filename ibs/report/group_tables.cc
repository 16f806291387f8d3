#include "pmukit/ibs/report/group_tables.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/report/data_tables.h"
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

std::string HeadingOf(View view, Measure measure) {
  const bool is_weighted = !measure.is_ratio() && measure.kind > Measure::Kind::kPeriod;
  return absl::StrCat("By ", NameOf(view, measure), is_weighted ? " times period" : "");
}

void AddGroup(RowBuilder& rows, const ViewResult& result, const Group& group) {
  const Query query = result.query();
  const std::optional<double> measure = result.MeasureOf(group);
  if (query.measure)
    rows.Add("", HeadingOf(query.view, *query.measure), measure, StyleOf(*query.measure));
  AddFigures(rows, result, group);
  if (query.view == View::kMemory) {
    const auto main = group.MainLevel();
    rows.Add("main_level", "Mostly from", main ? NameOf(main->first) : Cell())
        .Add("main_level_share", "", main ? main->second : Cell());
  }
  if (query.children)
    rows.Add("self_share", "Self", result.SelfShareOf(group), Column::Style::kPercent);
  AddKeyColumns(group, query.by, rows);
  if (query.view == View::kBranches) rows.Add("targets", "Targets", MainTargets(result, group));
  if (query.callers) rows.Add("callers", "", MainCallers(result, group));
  if (query.view == View::kMemory) {
    AddMisses(rows, group.tally, group.store_misses);
    rows.Add("levels", "", LevelsOf(group));
  }
  if (query.measure) rows.Add("measure", "", measure);
}

std::vector<Cell> RowOf(const ViewResult& result, const Group& group) {
  RowBuilder row;
  AddGroup(row.Next(), result, group);
  return row.TakeRow();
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
pmukit::internal::MadeRows WithCallerRows(const ViewResult& result, const Groups& groups,
                                          const Table& table) {
  size_t column = 0;
  for (size_t i = 0; i < table.columns.size() && table.columns[column].key != "symbol"; ++i) {
    if (!table.columns[i].heading.empty()) column = i;
  }
  std::vector<std::pair<const Group*, size_t>> rows;  // The caller's number is from 1.
  for (const Group* const group : groups) {
    const size_t callers = std::min(result.CallersOf(*group).size(), kMostShown);
    for (size_t i = 0; i <= callers; ++i) rows.emplace_back(group, i);
  }
  const size_t count = rows.size();
  return {count, [&result, column, width = table.columns.size(), rows = std::move(rows)](size_t i) {
            const auto [group, caller] = rows[i];
            if (caller == 0) return RowOf(result, *group);
            std::vector<Cell> row(width);
            row[column] = "  <- " + MainCallers(result, *group)[caller - 1];
            return row;
          }};
}

Table TargetTable(const ViewResult& result, const Groups& groups) {
  Table table = {
      "targets", {{"group", ""}, {"address", ""}, {"symbol", ""}, {"samples", ""}}, {}, true};
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const auto& [site, count] : result.TargetsOf(*groups[i])) {
      table.rows.push_back({i + 1, Hex(site->address), *site->function->name, count});
    }
  }
  return table;
}

Table LevelsTable(const Groups& groups) {
  std::vector<std::pair<size_t, size_t>> rows;
  for (size_t i = 0; i < groups.size(); ++i) {
    for (size_t level = 0; level < groups[i]->samples_by_level.size(); ++level) {
      if (groups[i]->samples_by_level[level] != 0) rows.emplace_back(i, level);
    }
  }
  const size_t count = rows.size();
  auto make = [groups, rows = std::move(rows)](size_t row) -> std::vector<Cell> {
    const auto [i, level] = rows[row];
    const Group& group = *groups[i];
    const double latency = group.tally.weighted_latency();
    return {i + 1, NameOf(static_cast<Level>(level)), group.samples_by_level[level],
            latency > 0 ? Cell(group.latency_by_level[level] / latency) : Cell()};
  };
  return {"levels",
          {{"group", ""}, {"level", ""}, {"samples", ""}, {"latency_share", ""}},
          {},
          true,
          {count, std::move(make)}};
}

Table CallerTable(const ViewResult& result, const Groups& groups) {
  Table table = {"callers",
                 {{"group", ""}, {"symbol", ""}, {"binary", ""}, {"samples", ""}, {"share", ""}},
                 {},
                 true};
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const auto& [function, samples, share] : result.CallersOf(*groups[i])) {
      table.rows.push_back({i + 1, *function->name, *function->binary, samples, share});
    }
  }
  return table;
}

}  // namespace

Column::Style StyleOf(Measure measure) {
  return measure.kind == Measure::Kind::kRate ? Column::Style::kPercent
         : measure.is_ratio()                 ? Column::Style::kTenths
                                              : Column::Style::kPlain;
}

std::vector<Table> GroupTables(const ViewResult& result, size_t top, const std::string& key,
                               bool for_people) {
  const Query query = result.query();
  const Groups groups = result.Top(top);
  RowBuilder first(key);
  AddGroup(first.Next(), result, {{&kNoSite, &kNoThread, &kNoData}, result.total()});
  std::vector<Table> tables = {first.TakeColumns()};
  Table& table = tables.front();
  table.made_rows = {groups.size(),
                     [&result, groups](size_t i) { return RowOf(result, *groups[i]); }};
  if (for_people) {
    TellNamesApart(groups, table);
    if (query.callers) table.made_rows = WithCallerRows(result, groups, table);
    return tables;
  }
  if (query.view == View::kBranches) tables.push_back(TargetTable(result, groups));
  if (query.view == View::kMemory) tables.push_back(LevelsTable(groups));
  if (query.callers) tables.push_back(CallerTable(result, groups));
  return tables;
}

}  // namespace pmukit::ibs::internal
