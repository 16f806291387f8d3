#include "pmukit/ibs/page/picks.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::InnerTable;
using pmukit::internal::Part;
using pmukit::internal::Section;
using pmukit::internal::Table;
using enum Column::Style;

// The cell under `heading` leads to the choice of the row's value of `key`.
struct Pick {
  std::string_view heading;
  std::string_view key;
  std::string_view option;
};

constexpr Pick kPicks[] = {
    {.heading = "Symbol", .key = "symbol", .option = "symbol"},
    {.heading = "Type", .key = "type", .option = "type"},
    {.heading = "Member", .key = "type", .option = "type"},
    {.heading = "Data", .key = "type", .option = "type"},
    {.heading = "Level", .key = "level", .option = "level"},
    {.heading = "Mostly from", .key = "main_level", .option = "level"},
    {.heading = "Thread", .key = "tid", .option = "tid"},
    {.heading = "Allocation", .key = "allocation", .option = "allocation"},
};

constexpr std::string_view kShares[] = {"Time", "Miss latency", "Waiting", "Share"};

std::string LinkOf(const PageInput& input, std::string_view option, const Cell& cell) {
  if (const auto* const tid = std::get_if<int64_t>(&cell.value); tid != nullptr && *tid >= 0) {
    return input.served->choice.LinkWith({{"tid", absl::StrCat(*tid)}});
  }
  const auto* const name = std::get_if<std::string>(&cell.value);
  if (name == nullptr) return "";
  if (option == "symbol") return LinkToFunction(input, *name, "");
  if (option == "type") return LinkToType(input, *name, "");
  return input.served->choice.LinkWith(
      {{std::string(option), option == "level" ? *name : PatternOf(*name)}});
}

// Where a column of the page's table gets its cells.
struct Source {
  size_t index;
  std::string_view option = {};  // Unless it is empty, they are links that choose those values.
};

Table Fitted(const PageInput& input, Table table) {
  const std::vector<Column> columns = table.columns;
  const auto is_share = [&](size_t i) {
    return columns[i].style == kPercent && std::ranges::count(kShares, columns[i].heading) > 0;
  };
  std::vector<size_t> order;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].heading.empty() || columns[i].style == kRowId) order.push_back(i);
  }
  if (std::ranges::count(columns, kName, &Column::style) > 0) {
    std::ranges::stable_partition(
        order, [&](size_t i) { return is_share(i) || columns[i].heading.starts_with("By "); });
  }
  Table fitted = {.key = "", .columns = {}, .kind = table.kind};
  std::vector<Source> sources;
  for (const size_t i : order) {
    fitted.columns.push_back({"", columns[i].heading, is_share(i) ? kShare : columns[i].style});
    sources.push_back({i});
    const Pick* const pick = std::ranges::find(kPicks, columns[i].heading, &Pick::heading);
    const auto value = pick != std::end(kPicks) && input.served != nullptr
                           ? std::ranges::find(columns, pick->key, &Column::key)
                           : columns.end();
    if (value != columns.end()) {
      sources.push_back({static_cast<size_t>(value - columns.begin()), pick->option});
    } else if (i + 1 < columns.size() && columns[i + 1].style == kLink) {
      sources.push_back({i + 1});
    }
    fitted.columns.resize(sources.size(), {"", "", kLink});
  }
  fitted.lazy_rows = [&input, sources, table = std::move(table)](pmukit::internal::RowSink sink) {
    std::vector<Cell> cells;
    return table.ForEachRow([&](const std::vector<Cell>& row) {
      cells.clear();
      for (const auto& [index, option] : sources) {
        if (const auto* const inner = std::get_if<InnerTable>(&row[index].value)) {
          cells.emplace_back(InnerTable([&input, inner] { return Fitted(input, (*inner)()); }));
        } else {
          cells.push_back(option.empty() ? row[index] : LinkOf(input, option, row[index]));
        }
      }
      return sink(cells);
    });
  };
  return fitted;
}

}  // namespace

std::string LinkToFunction(const PageInput& input, std::string_view name, std::string id) {
  if (input.served == nullptr) return id;
  return absl::StrCat(input.served->choice.LinkWith({{"symbol", PatternOfFunction(name)}}), "#",
                      kIdOfChosenCode);
}

std::string LinkToType(const PageInput& input, std::string_view name, std::string id) {
  if (input.served == nullptr) return id;
  return absl::StrCat(input.served->choice.LinkWith({{"type", PatternOf(name)}}), "#",
                      kIdOfChosenLayout);
}

void FitTablesToPage(const PageInput& input, std::vector<Part>& parts) {
  for (Part& part : parts) {
    if (auto* const table = std::get_if<Table>(&part)) *table = Fitted(input, std::move(*table));
    if (auto* const section = std::get_if<Section>(&part)) FitTablesToPage(input, section->parts);
  }
}

}  // namespace pmukit::ibs::internal
