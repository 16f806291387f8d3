#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {
namespace {

struct TextColumn {
  std::vector<std::string> lines;
  bool right_aligned = false;
};

std::string TextOf(const Cell& cell) {
  return std::visit(
      absl::Overload{
          [](std::monostate) { return std::string(); },
          [](bool flag) { return std::string(flag ? "yes" : "no"); },
          [](const std::string& text) { return Printable(text); },
          [](const std::vector<std::string>& list) { return Printable(absl::StrJoin(list, ", ")); },
          [](const std::vector<int64_t>& list) { return absl::StrJoin(list, ", "); },
          [](double number) {
            return std::abs(number) < 1e5 ? absl::StrCat(number) : absl::StrFormat("%.0f", number);
          },
          [](auto number) { return absl::StrCat(number); },
      },
      cell.value);
}

bool IsNumber(const Cell& cell) {
  return std::holds_alternative<int64_t>(cell.value) ||
         std::holds_alternative<uint64_t>(cell.value) || std::holds_alternative<double>(cell.value);
}

// Counts UTF-8 characters.
size_t WidthOf(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

std::string Align(const std::vector<TextColumn>& columns) {
  std::vector<std::string> lines(columns.empty() ? 0 : columns.front().lines.size());
  for (const TextColumn& column : columns) {
    size_t width = 0;
    for (const std::string& text : column.lines) width = std::max(width, WidthOf(text));
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::string& text = column.lines[i];
      const std::string padding(width - WidthOf(text), ' ');
      absl::StrAppend(&lines[i], column.right_aligned ? padding + text : text + padding, "  ");
    }
  }
  std::string aligned;
  for (const std::string& line : lines) {
    absl::StrAppend(&aligned, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return aligned;
}

std::string RenderFacts(const std::vector<Fact>& facts) {
  TextColumn labels;
  TextColumn values;
  for (const Fact& fact : facts) {
    const std::string text = TextOf(fact.value);
    if (text.empty() || fact.label.empty()) continue;
    labels.lines.push_back(fact.label);
    values.lines.push_back(absl::StrCat(text, " ", fact.unit));
  }
  return Align({labels, values});
}

std::string RenderTable(const Table& table, bool has_inner_table) {
  std::vector<TextColumn> columns;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    TextColumn column = {{table.columns[i].heading}};
    bool used = false;
    for (const std::vector<Cell>& row : table.rows) {
      column.lines.push_back(TextOf(row[i]));
      column.right_aligned |= IsNumber(row[i]);
      used |= !column.lines.back().empty();
    }
    if (used && !column.lines.front().empty()) columns.push_back(std::move(column));
  }
  // Row numbers alone say nothing.
  if (has_inner_table && columns.size() == 1) return "";
  return Align(columns);
}

}  // namespace

std::string RenderText(const Report& report) {
  if (!report.text.empty()) {
    return absl::StrJoin(report.text, "", [](std::string* out, const std::string& line) {
      absl::StrAppend(out, Printable(line), "\n");
    });
  }
  std::vector<std::string> sections = {RenderFacts(report.facts)};
  for (size_t i = 0; i < report.tables.size(); ++i) {
    const bool has_inner = i + 1 < report.tables.size() && report.tables[i + 1].inside_previous;
    sections.push_back(RenderTable(report.tables[i], has_inner));
  }
  sections.push_back(RenderFacts(report.closing_facts));
  std::erase(sections, "");
  return absl::StrJoin(sections, "\n");
}

}  // namespace pmukit::internal
