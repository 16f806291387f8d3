#ifndef PMUKIT_COMMON_BINARY_LINE_TABLE_H_
#define PMUKIT_COMMON_BINARY_LINE_TABLE_H_

#include <elfutils/libdw.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/common/binary/source_line.h"

namespace pmukit::internal {

// The lines and files of one unit. It is a tenth the size of libdw's table, and outlives that.
class LineTable {
 public:
  // It is empty if the unit has no table, or that is damaged.
  explicit LineTable(Dwarf_Die unit);
  // The one at this offset in .debug_line. From DWARF 5 on, that needs no unit.
  LineTable(Dwarf* dwarf, uint64_t offset);

  bool is_read() const { return is_read_; }
  size_t rows_read() const { return rows_read_; }

  SourceLine At(uint64_t address) const;
  // By its number in DW_AT_decl_file or DW_AT_call_file. Null if there is none.
  const std::string* FileAt(uint64_t number) const {
    return number < files_.size() ? &files_[number] : nullptr;
  }
  // The lines of what the linker dropped start at address 0, and libdw mixes them with the true
  // ones. None of those reaches this address.
  uint64_t doubtful_end() const { return doubtful_end_; }

 private:
  struct Row {
    uint64_t address;
    uint32_t file;
    uint32_t line;  // 0 if it is not known.
  };

  void Copy(Dwarf_Files* files, size_t file_count, Dwarf_Lines* lines);

  bool is_read_ = false;
  size_t rows_read_ = 0;
  std::vector<std::string> files_;
  std::vector<Row> rows_;  // By address.
  uint64_t doubtful_end_ = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_LINE_TABLE_H_
