#include <string>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/table/render.h"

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

std::string RenderTable(const Table& table) {
  std::vector<size_t> shown;
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (!table.columns[i].key.empty()) shown.push_back(i);
  }
  std::string csv = absl::StrJoin(shown, ",", [&](std::string* out, size_t i) {
    *out += absl::StrReplaceAll(table.columns[i].key, {{".", "_"}});
  });
  for (const std::vector<Cell>& row : table.rows) {
    const auto append = [&](std::string* out, size_t i) { AppendCell(out, row[i]); };
    absl::StrAppend(&csv, "\n", absl::StrJoin(shown, ",", append));
  }
  return csv + "\n";
}

}  // namespace

std::string CsvText(std::string_view bytes) {
  std::string text = ValidUtf8(bytes);
  const std::string_view start = absl::StripLeadingAsciiWhitespace(text);
  if (!start.empty() && absl::StrContains("=+-@", start.front())) text = absl::StrCat("'", text);
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  return absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

std::string RenderCsv(const Report& report) {
  if (report.csv_table) return RenderTable(report.tables[*report.csv_table]);
  return RenderTable(AsOneRow(report.facts));
}

}  // namespace pmukit::internal
