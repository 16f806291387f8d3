#include "pmukit/common/document/table.h"

#include <cstddef>

namespace pmukit::internal {

Table InnerRowsOf(const Table& outer, const Column& column) {
  const size_t index = &column - outer.columns.data();
  const auto inner_of = [index](const std::vector<Cell>& row) {
    return std::get<InnerTable>(row[index].value)();
  };
  Table joined = {column.key, {}};
  outer.ForEachRow([&](const std::vector<Cell>& row) {
    joined.columns = inner_of(row).columns;
    return joined.columns.empty();
  });
  joined.columns.insert(joined.columns.begin(), outer.columns.front());
  joined.lazy_rows = [&outer, inner_of](RowSink sink) {
    return outer.ForEachRow([&](const std::vector<Cell>& outer_row) {
      return inner_of(outer_row).ForEachRow([&](std::vector<Cell> row) {
        row.insert(row.begin(), outer_row.front());
        return sink(row);
      });
    });
  };
  return joined;
}

}  // namespace pmukit::internal
