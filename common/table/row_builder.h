#ifndef PMUKIT_COMMON_TABLE_ROW_BUILDER_H_
#define PMUKIT_COMMON_TABLE_ROW_BUILDER_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/common/table/report.h"

namespace pmukit::internal {

// Builds a table whose rows name their columns as they go.
class RowBuilder {
 public:
  explicit RowBuilder(std::string key) : table_{std::move(key), {}} {}
  // For one row alone.
  RowBuilder() : has_columns_(false) {}

  RowBuilder& Next() {
    table_.rows.emplace_back();
    return *this;
  }
  [[gnu::noinline]] RowBuilder& Add(std::string_view key, std::string_view heading, Cell cell,
                                    Column::Style style = Column::Style::kPlain) {
    if (has_columns_ && table_.rows.size() == 1) {
      table_.columns.push_back({std::string(key), std::string(heading), style});
    }
    table_.rows.back().push_back(std::move(cell));
    return *this;
  }

  Table Take() { return std::move(table_); }
  Table TakeColumns() {
    table_.rows.clear();
    return Take();
  }
  std::vector<Cell> TakeRow() { return std::move(table_.rows.back()); }

 private:
  Table table_;
  bool has_columns_ = true;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_ROW_BUILDER_H_
