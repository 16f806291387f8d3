#ifndef PMUKIT_COMMON_DOCUMENT_GRID_H_
#define PMUKIT_COMMON_DOCUMENT_GRID_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/document/document.h"

namespace pmukit::internal {

// A table as people see it, in text or on a page: without the columns that have no heading or no
// value, and with text that is safe to print.
struct Grid {
  struct Shown {
    size_t index;  // Among the table's columns.
    std::string heading;
    size_t width;  // Of its longest text, in characters.
    bool is_number = false;
    bool is_name = false;
  };

  std::string TextOf(const std::vector<Cell>& row, const Shown& column) const;

  const Table& table;
  bool shortens_names;
  bool has_headings = true;
  std::vector<Shown> columns = {};
  size_t row_count = 0;
};

// Visits the table and its inner tables, or the facts, unless there is nothing to see.
void ForEachGrid(const Table& table, bool shortens_names,
                 absl::FunctionRef<void(const Grid&)> visit);
void ForEachGrid(const Facts& facts, absl::FunctionRef<void(const Grid&)> visit);

std::string NumberText(double number, Column::Style style);

// In UTF-8 characters.
size_t WidthOf(const std::string& text);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_GRID_H_
