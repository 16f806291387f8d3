#include <algorithm>
#include <string>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::internal {
namespace {

std::string TextOf(const Cell& cell) {
  return std::visit(
      absl::Overload{
          [](std::monostate) { return std::string(); },
          [](const InnerTable&) { return std::string(); },
          [](bool flag) { return std::string(flag ? "true" : "false"); },
          [](double number) { return absl::StrFormat("%.15g", number); },
          [](const std::string& text) { return CsvText(text); },
          [](const std::vector<std::string>& list) { return CsvText(absl::StrJoin(list, "; ")); },
          [](const std::vector<int64_t>& list) { return CsvText(absl::StrJoin(list, "; ")); },
          [](std::integral auto integer) { return absl::StrCat(integer); },
      },
      cell.value);
}

Table AsOneRow(const Facts& facts) {
  Table table = {.key = "", .columns = {}, .rows = {{}}};
  for (const Fact& fact : facts) {
    table.columns.push_back({fact.key, fact.label});
    table.rows.front().push_back(fact.value);
  }
  return table;
}

void WriteTable(const Table& table, BufferedWriter& out) {
  std::vector<size_t> shown;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (!column.key.empty() && column.style != Column::Style::kInner) shown.push_back(i);
  }
  const auto write_line = [&](const auto& text_at) {
    for (const size_t i : shown) {
      if (i != shown.front()) out.Add(',');
      out.Add(text_at(i));
    }
    out.Add('\n');
    return out.ok();
  };
  write_line([&](size_t i) { return absl::StrReplaceAll(table.columns[i].key, {{".", "_"}}); });
  table.ForEachRow([&](const std::vector<Cell>& row) {
    return write_line([&](size_t i) { return TextOf(row[i]); });
  });
}

bool NeedsQuotes(char c) {
  return c == ',' || c == ';' || c == '"' || c == '\t' || c == '\r' || c == '\n';
}

}  // namespace

std::string CsvText(std::string_view bytes) {
  std::string text = ValidUtf8(bytes);
  const std::string_view start = absl::StripLeadingAsciiWhitespace(text);
  if (!start.empty() && absl::StrContains("=+-@", start.front())) text = absl::StrCat("'", text);
  if (std::ranges::none_of(text, NeedsQuotes)) return text;
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

void WriteCsv(const Document& document, BufferedWriter& out) {
  if (const auto* const own = std::get_if<Table>(&document.csv)) return WriteTable(*own, out);
  const auto& key = std::get<std::string>(document.csv);
  if (key.empty()) return WriteTable(AsOneRow(document.facts), out);
  ForEachPart(document.parts, [&](const Part& part) {
    const auto* const table = std::get_if<Table>(&part);
    if (table == nullptr || table->key.empty()) return;
    if (table->key == key) WriteTable(*table, out);
    for (const Column& column : table->columns) {
      if (absl::StrCat(table->key, ".", column.key) == key) {
        WriteTable(InnerRowsOf(*table, column), out);
      }
    }
  });
}

}  // namespace pmukit::internal
