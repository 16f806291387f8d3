#include <span>
#include <string>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/table/render.h"

namespace pmukit::internal {
namespace {

using Json = nlohmann::ordered_json;

Json JsonOf(const Cell& cell) {
  return std::visit(absl::Overload{[](std::monostate) { return Json(); },
                                   [](const auto& value) { return Json(value); }},
                    cell.value);
}

void Put(Json& object, std::string_view path, const Cell& cell) {
  if (path.empty()) return;
  Json* place = &object;
  for (const std::string_view key : absl::StrSplit(path, '.')) place = &(*place)[key];
  *place = JsonOf(cell);
}

void AddFacts(const std::vector<Fact>& facts, Json& root) {
  for (const Fact& fact : facts) Put(root, fact.key, fact.value);
}

void AddRow(const Table& table, std::span<const Cell> row, Json& rows) {
  Json& object = rows.emplace_back(Json::object());
  for (size_t i = table.inside_previous ? 1 : 0; i < row.size(); ++i) {
    Put(object, table.columns[i].key, row[i]);
  }
}

}  // namespace

std::string JsonText(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string ValidUtf8(std::string_view text) { return Json::parse(JsonText(text)); }

std::string RenderJson(const Report& report) {
  Json root = Json::object();
  AddFacts(report.facts, root);
  Json* outer = nullptr;
  for (const Table& table : report.tables) {
    if (!table.inside_previous) {
      outer = &(root[table.key] = Json::array());
      for (const std::vector<Cell>& row : table.rows) AddRow(table, row, *outer);
      continue;
    }
    for (Json& object : *outer) object[table.key] = Json::array();
    for (const std::vector<Cell>& row : table.rows) {
      AddRow(table, row, (*outer)[std::get<uint64_t>(row.front().value) - 1][table.key]);
    }
  }
  AddFacts(report.closing_facts, root);
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pmukit::internal
