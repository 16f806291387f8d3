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
#include "pmukit/common/table/pieces.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/text/utf8.h"

namespace pmukit::internal {
namespace {

void AppendCell(std::string* out, const Cell& cell) {
  *out += std::visit(
      absl::Overload{
          [](std::monostate) { return std::string(); },
          [](bool flag) { return std::string(flag ? "true" : "false"); },
          [](double number) { return absl::StrFormat("%.15g", number); },
          [](const std::string& text) { return CsvText(text); },
          [](const std::vector<std::string>& list) { return CsvText(absl::StrJoin(list, "; ")); },
          [](const std::vector<int64_t>& list) { return CsvText(absl::StrJoin(list, "; ")); },
          [](auto integer) { return absl::StrCat(integer); },
      },
      cell.value);
}

Table AsOneRow(const std::vector<Fact>& facts) {
  Table table = {.key = "", .columns = {}, .rows = {{}}};
  for (const Fact& fact : facts) {
    table.columns.push_back({fact.key, fact.label});
    table.rows.front().push_back(fact.value);
  }
  return table;
}

void WriteTable(const Table& table, Pieces& out) {
  std::vector<size_t> shown;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (!table.columns[i].key.empty()) shown.push_back(i);
  }
  const auto write_line = [&](const auto& append) {
    for (const size_t i : shown) {
      if (i != shown.front()) out.text() += ',';
      append(i);
    }
    out.text() += '\n';
    return out.EndRow();
  };
  write_line(
      [&](size_t i) { out.text() += absl::StrReplaceAll(table.columns[i].key, {{".", "_"}}); });
  for (size_t number = 0; number < table.size(); ++number) {
    const std::vector<Cell>& row = table.Row(number);
    if (!write_line([&](size_t i) { AppendCell(&out.text(), row[i]); })) return;
  }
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

void WriteCsv(const Report& report, Pieces& out) {
  if (report.csv_table) return WriteTable(report.tables[*report.csv_table], out);
  WriteTable(AsOneRow(report.facts), out);
}

}  // namespace pmukit::internal
