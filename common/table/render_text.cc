#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/table/text_grid.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {
namespace {

// A longer cell pushes the rest of its own row aside, and not that of every row.
constexpr size_t kWidestColumn = 80;

// Counts UTF-8 characters.
size_t WidthOf(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xc0) != 0x80; });
}

void AppendAligned(std::string* out, const TextGrid& grid) {
  std::vector<std::string> lines(grid.columns.front().lines.size());
  for (const TextGrid::Column& column : grid.columns) {
    size_t width = 0;
    for (const std::string& text : column.lines) {
      width = std::max(width, std::min(WidthOf(text), kWidestColumn));
    }
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::string& text = column.lines[i];
      const std::string padding(width - std::min(width, WidthOf(text)), ' ');
      absl::StrAppend(&lines[i], column.right_aligned ? padding + text : text + padding, "  ");
    }
  }
  for (const std::string& line : lines) {
    absl::StrAppend(out, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
}

}  // namespace

std::string RenderText(const Report& report) {
  if (report.text.empty()) return absl::StrJoin(GridsOf(report), "\n", AppendAligned);
  return absl::StrJoin(report.text, "", [](std::string* out, const std::string& line) {
    absl::StrAppend(out, Printable(line), "\n");
  });
}

}  // namespace pmukit::internal
