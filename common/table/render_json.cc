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

void AddFacts(const std::vector<Fact>& facts, Json& root) {
  for (const Fact& fact : facts) {
    Json* place = &root;
    for (const std::string_view key : absl::StrSplit(fact.key, '.')) place = &(*place)[key];
    *place = JsonOf(fact.value);
  }
}

}  // namespace

std::string RenderJson(const Report& report) {
  Json root = Json::object();
  AddFacts(report.facts, root);
  for (const Table& table : report.tables) {
    Json& rows = root[table.key] = Json::array();
    for (const std::vector<Cell>& row : table.rows) {
      Json& object = rows.emplace_back(Json::object());
      for (size_t i = 0; i < row.size(); ++i) object[table.columns[i].key] = JsonOf(row[i]);
    }
  }
  AddFacts(report.closing_facts, root);
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace pmukit::internal
