#ifndef PMUKIT_COMMON_TABLE_TEXT_GRID_H_
#define PMUKIT_COMMON_TABLE_TEXT_GRID_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "pmukit/common/table/report.h"

namespace pmukit::internal {

// One part of a report as people see it, in text or on a page.
struct TextGrid {
  struct Column {
    std::function<std::string(size_t)> line;
    bool right_aligned = false;
    bool is_name = false;
  };

  std::vector<Column> columns;
  size_t size = 0;  // In lines, with that of the headings.
  bool has_headings = false;
};

// Absent facts, empty tables and columns without a value are left out. No grid is empty. They make
// their text from `report` as it is asked for, so it must outlive them.
std::vector<TextGrid> GridsOf(const Report& report);
TextGrid GridOf(const Table& table, bool shortens_names);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_TEXT_GRID_H_
