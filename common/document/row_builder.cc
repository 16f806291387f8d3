#include "pmukit/common/document/row_builder.h"

namespace pmukit::internal {

RowBuilder& RowBuilder::Next() {
  if (!table_.rows.empty()) names_columns_ = false;
  table_.rows.emplace_back().reserve(table_.columns.size());
  return *this;
}

RowBuilder& RowBuilder::Add(std::string_view key, std::string_view heading, Cell cell,
                            Column::Style style) {
  if (names_columns_) table_.columns.push_back({std::string(key), std::string(heading), style});
  table_.rows.back().push_back(std::move(cell));
  return *this;
}

Table RowBuilder::TakeColumns() {
  table_.rows.clear();
  return Take();
}

bool RowBuilder::GiveRows(RowSink sink) {
  const bool wanted = table_.ForEachRow(sink);
  table_.rows.clear();
  names_columns_ = false;
  return wanted;
}

Table RowBuilder::TakeLazy(size_t count, std::function<void(RowBuilder&, size_t)> add) {
  for (size_t i = 0; i < count && table_.rows.empty(); ++i) add(*this, i);
  table_.lazy_rows = [count, add = std::move(add)](RowSink sink) {
    RowBuilder some;
    for (size_t i = 0; i < count; ++i) {
      add(some, i);
      if (!some.GiveRows(sink)) return false;
    }
    return true;
  };
  return TakeColumns();
}

}  // namespace pmukit::internal
