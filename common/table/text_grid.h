#ifndef PMUKIT_COMMON_TABLE_TEXT_GRID_H_
#define PMUKIT_COMMON_TABLE_TEXT_GRID_H_

#include <string>
#include <vector>

#include "pmukit/common/table/report.h"

namespace pmukit::internal {

// One part of a report as people see it, in text or on a page.
struct TextGrid {
  struct Column {
    std::vector<std::string> lines;
    bool right_aligned = false;
  };

  std::vector<Column> columns;
  bool has_headings = false;
};

// Absent facts, empty tables and columns without a value are left out. No grid is empty.
std::vector<TextGrid> GridsOf(const Report& report);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_TEXT_GRID_H_
