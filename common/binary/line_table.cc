#include "pmukit/common/binary/line_table.h"

#include <algorithm>
#include <iterator>

namespace pmukit::internal {
namespace {

// No line has so much code, so no function goes on across such a gap after another's end.
constexpr uint64_t kLongGap = 256 << 10;

}  // namespace

LineTable::LineTable(Dwarf_Die unit) {
  Dwarf_Lines* lines = nullptr;
  Dwarf_Files* files = nullptr;
  size_t file_count = 0;
  is_read_ = dwarf_getsrclines(&unit, &lines, &rows_read_) == 0;
  if (dwarf_getsrcfiles(&unit, &files, &file_count) == 0) Copy(files, file_count, lines);
}

LineTable::LineTable(Dwarf* dwarf, uint64_t offset) {
  Dwarf_Lines* lines = nullptr;
  Dwarf_Files* files = nullptr;
  size_t file_count = 0;
  Dwarf_Off next = 0;
  Dwarf_CU* unit = nullptr;
  is_read_ =
      dwarf_next_lines(dwarf, offset, &next, &unit, &files, &file_count, &lines, &rows_read_) == 0;
  if (is_read_) Copy(files, file_count, lines);
}

void LineTable::Copy(Dwarf_Files* files, size_t file_count, Dwarf_Lines* lines) {
  for (size_t i = 0; i < file_count; ++i) {
    const char* const path = dwarf_filesrc(files, i, nullptr, nullptr);
    files_.emplace_back(path != nullptr ? path : "");
  }
  bool is_doubtful = true;
  bool was_end = false;
  for (size_t i = 0; is_read_ && i < rows_read_; ++i) {
    Dwarf_Line* const line = dwarf_onesrcline(lines, i);
    Dwarf_Addr address = 0;
    bool is_end = false;
    int number = 0;
    size_t file = 0;
    dwarf_lineaddr(line, &address);
    dwarf_lineendsequence(line, &is_end);
    if (!is_end && dwarf_line_file(line, &files, &file) == 0) dwarf_lineno(line, &number);
    is_doubtful &= i == 0 ? address == 0 : !was_end || address - doubtful_end_ < kLongGap;
    if (is_doubtful) doubtful_end_ = address;
    was_end = is_end;
    const Row row = {address, static_cast<uint32_t>(file), static_cast<uint32_t>(number)};
    // Of the rows for one address, the last counts.
    if (!rows_.empty() && rows_.back().address == address) rows_.pop_back();
    if (rows_.empty() || rows_.back().file != row.file || rows_.back().line != row.line) {
      rows_.push_back(row);
    }
  }
  rows_.shrink_to_fit();
}

SourceLine LineTable::At(uint64_t address) const {
  const auto after = std::ranges::upper_bound(rows_, address, {}, &Row::address);
  if (after == rows_.begin()) return {};
  const Row& row = *std::prev(after);
  const std::string* const file = FileAt(row.file);
  return row.line != 0 && file != nullptr ? SourceLine{*file, row.line} : SourceLine();
}

}  // namespace pmukit::internal
