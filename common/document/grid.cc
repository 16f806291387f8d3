#include "pmukit/common/document/grid.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/common/text/short_name.h"

namespace pmukit::internal {
namespace {

// With three digits, in the largest of `units` that fits. Each is a thousand times the one before.
std::string ScaledText(double number, std::span<const std::string_view> units) {
  size_t unit = 0;
  for (; std::abs(number) >= 999.5 && unit + 1 < units.size(); number /= 1000) ++unit;
  const int decimals = std::abs(number) >= 99.95 || (unit == 0 && number == std::round(number)) ? 0
                       : std::abs(number) >= 9.995                                              ? 1
                                                                                                : 2;
  return absl::StrFormat("%.*f%s", decimals, number, units[unit]);
}

std::string CellText(const Cell& cell, Column::Style style) {
  return std::visit(
      absl::Overload{
          [](std::monostate) { return std::string(); },
          [](const InnerTable&) { return std::string(); },
          [](bool flag) { return std::string(flag ? "yes" : "no"); },
          [](const std::string& text) { return IsPlainAscii(text) ? text : PlainText(text); },
          [](const std::vector<std::string>& list) { return PlainText(absl::StrJoin(list, ", ")); },
          [](const std::vector<int64_t>& list) { return absl::StrJoin(list, ", "); },
          [&](double number) { return NumberText(number, style); },
          [](std::integral auto number) { return absl::StrCat(number); },
      },
      cell.value);
}

bool IsNumber(const Cell& cell) {
  return std::holds_alternative<int64_t>(cell.value) ||
         std::holds_alternative<uint64_t>(cell.value) || std::holds_alternative<double>(cell.value);
}

// Each cell's text is made once here, to measure it, and again to write it, so that none is held.
Grid Measure(const Table& table, bool shortens_names) {
  Grid grid = {table, shortens_names && table.kind != Table::Kind::kListing};
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (column.heading.empty()) continue;
    grid.columns.push_back({.index = i,
                            .heading = PlainText(column.heading),
                            .width = 0,
                            .is_name = column.style == Column::Style::kName});
  }
  if (grid.columns.empty()) return grid;
  table.ForEachRow([&](const std::vector<Cell>& row) {
    ++grid.row_count;
    for (Grid::Shown& column : grid.columns) {
      column.width = std::max(column.width, WidthOf(grid.TextOf(row, column)));
      column.is_number = column.is_number || IsNumber(row[column.index]);
    }
    return true;
  });
  std::erase_if(grid.columns, [](const Grid::Shown& column) { return column.width == 0; });
  return grid;
}

}  // namespace

std::string NumberText(double number, Column::Style style) {
  using enum Column::Style;
  constexpr std::string_view kAmounts[] = {"", " k", " M", " G", " T", " P"};
  constexpr std::string_view kTimes[] = {" ns", " \u00b5s", " ms", " s"};
  if (style == kPercent || style == kShare) return absl::StrFormat("%.1f%%", 100 * number);
  if (style == kChange)
    return std::isinf(number) ? "new" : absl::StrFormat("%+.1f%%", 100 * number);
  if (style == kTenths) return absl::StrFormat("%.1f", number);
  if (style == kAmount) return ScaledText(number, kAmounts);
  if (style == kNanoseconds) return ScaledText(number, kTimes);
  return std::abs(number) < 1e5 ? absl::StrCat(number) : absl::StrFormat("%.0f", number);
}

size_t WidthOf(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

std::string Grid::TextOf(const std::vector<Cell>& row, const Shown& column) const {
  std::string text = CellText(row[column.index], table.columns[column.index].style);
  return column.is_name && shortens_names ? ShortName(text) : std::move(text);
}

void ForEachGrid(const Table& table, bool shortens_names,
                 absl::FunctionRef<void(const Grid&)> visit) {
  const auto is_inner = [](const Column& column) {
    return column.style == Column::Style::kInner && !column.heading.empty();
  };
  // The inner rows repeat the first column, so that alone says nothing.
  const size_t least_columns = std::ranges::any_of(table.columns, is_inner) ? 2 : 1;
  if (const Grid grid = Measure(table, shortens_names); grid.columns.size() >= least_columns) {
    visit(grid);
  }
  for (const Column& column : table.columns) {
    if (is_inner(column)) ForEachGrid(InnerRowsOf(table, column), shortens_names, visit);
  }
}

void ForEachGrid(const Facts& facts, absl::FunctionRef<void(const Grid&)> visit) {
  Table table = {"", {{"", "Label"}, {"", "Value"}}};
  for (const Fact& fact : facts) {
    const std::string value = fact.label.empty() ? "" : CellText(fact.value, Column::Style::kPlain);
    if (!value.empty()) table.rows.push_back({fact.label, absl::StrCat(value, " ", fact.unit)});
  }
  Grid grid = Measure(table, /*shortens_names=*/false);
  grid.has_headings = false;
  if (!grid.columns.empty()) visit(grid);
}

}  // namespace pmukit::internal
