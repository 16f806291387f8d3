#include "pmukit/common/table/text_grid.h"

#include <cmath>
#include <utility>

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/short_name.h"

namespace pmukit::internal {
namespace {

std::string TextOf(double number, Column::Style style) {
  if (style == Column::Style::kPercent) return absl::StrFormat("%.1f%%", 100 * number);
  if (style == Column::Style::kChange) return absl::StrFormat("%+.1f%%", 100 * number);
  if (style == Column::Style::kTenths) return absl::StrFormat("%.1f", number);
  return std::abs(number) < 1e5 ? absl::StrCat(number) : absl::StrFormat("%.0f", number);
}

std::string TextOf(const Cell& cell, Column::Style style = Column::Style::kPlain) {
  return std::visit(
      absl::Overload{
          [](std::monostate) { return std::string(); },
          [](bool flag) { return std::string(flag ? "yes" : "no"); },
          [](const std::string& text) { return Printable(text); },
          [](const std::vector<std::string>& list) { return Printable(absl::StrJoin(list, ", ")); },
          [](const std::vector<int64_t>& list) { return absl::StrJoin(list, ", "); },
          [&](double number) { return TextOf(number, style); },
          [](auto number) { return absl::StrCat(number); },
      },
      cell.value);
}

bool IsNumber(const Cell& cell) {
  return std::holds_alternative<int64_t>(cell.value) ||
         std::holds_alternative<uint64_t>(cell.value) || std::holds_alternative<double>(cell.value);
}

TextGrid GridOf(const std::vector<Fact>& facts) {
  std::vector<const Fact*> shown;
  for (const Fact& fact : facts) {
    if (!fact.label.empty() && !TextOf(fact.value).empty()) shown.push_back(&fact);
  }
  if (shown.empty()) return {};
  const auto label = [shown](size_t line) { return shown[line]->label; };
  const auto value = [shown](size_t line) {
    return absl::StrCat(TextOf(shown[line]->value), " ", Printable(shown[line]->unit));
  };
  return {.columns = {{label}, {value}}, .size = shown.size()};
}

}  // namespace

TextGrid GridOf(const Table& table, bool shortens_names) {
  std::vector<bool> has_text(table.columns.size());
  std::vector<bool> has_number(table.columns.size());
  for (size_t number = 0; number < table.size(); ++number) {
    const std::vector<Cell>& row = table.Row(number);
    for (size_t i = 0; i < row.size(); ++i) {
      has_text[i] = has_text[i] || !TextOf(row[i]).empty();
      has_number[i] = has_number[i] || IsNumber(row[i]);
    }
  }
  TextGrid grid = {.columns = {}, .size = table.size() + 1, .has_headings = true};
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (column.heading.empty() || !has_text[i]) continue;
    const bool is_name = column.style == Column::Style::kName;
    const auto text = [&table, &column, i, shortens = is_name && shortens_names](size_t line) {
      if (line == 0) return column.heading;
      std::string whole = TextOf(table.Row(line - 1)[i], column.style);
      return shortens ? ShortName(whole) : whole;
    };
    grid.columns.push_back({text, has_number[i], is_name});
  }
  return grid;
}

std::vector<TextGrid> GridsOf(const Report& report) {
  std::vector<TextGrid> grids = {GridOf(report.facts)};
  for (size_t i = 0; i < report.tables.size(); ++i) {
    const bool has_inner = i + 1 < report.tables.size() && report.tables[i + 1].inside_previous;
    TextGrid grid = GridOf(report.tables[i], report.shortens_names);
    // Row numbers alone say nothing.
    if (!has_inner || grid.columns.size() > 1) grids.push_back(std::move(grid));
  }
  grids.push_back(GridOf(report.closing_facts));
  std::erase_if(grids, [](const TextGrid& grid) { return grid.columns.empty(); });
  return grids;
}

}  // namespace pmukit::internal
