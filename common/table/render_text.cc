#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "pmukit/common/table/pieces.h"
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

// Each cell's text is made twice, to measure it and to write it, so that none is held.
void WriteAligned(const TextGrid& grid, Pieces& out) {
  std::vector<size_t> widths(grid.columns.size());
  for (size_t row = 0; row < grid.size; ++row) {
    for (size_t i = 0; i < widths.size(); ++i) {
      widths[i] = std::max(widths[i], std::min(WidthOf(grid.columns[i].line(row)), kWidestColumn));
    }
  }
  std::string line;
  for (size_t row = 0; row < grid.size && out.EndRow(); ++row, line.clear()) {
    for (size_t i = 0; i < widths.size(); ++i) {
      const std::string text = grid.columns[i].line(row);
      const size_t padding = widths[i] - std::min(widths[i], WidthOf(text));
      const size_t before = grid.columns[i].right_aligned ? padding : 0;
      line.append(before, ' ').append(text).append(padding - before + 2, ' ');
    }
    out.text().append(absl::StripTrailingAsciiWhitespace(line)) += '\n';
  }
}

}  // namespace

void WriteText(const Report& report, Pieces& out) {
  for (const std::string& line : report.text) {
    out.text().append(Printable(line)) += '\n';
    if (!out.EndRow()) return;
  }
  if (!report.text.empty()) return;
  const char* separator = "";
  for (const TextGrid& grid : GridsOf(report)) {
    out.text() += std::exchange(separator, "\n");
    WriteAligned(grid, out);
  }
}

}  // namespace pmukit::internal
