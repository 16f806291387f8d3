#ifndef PMUKIT_COMMON_BINARY_DEBUG_INFO_H_
#define PMUKIT_COMMON_BINARY_DEBUG_INFO_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/binary/address_space.h"
#include "pmukit/common/binary/dwarf_file.h"
#include "pmukit/common/binary/inline_index.h"
#include "pmukit/common/binary/line_table.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/common/binary/split_units.h"

namespace pmukit::internal {

// The lines and inlined calls in a file's DWARF, which may have none. It reads only the units that
// are asked about. It is for one thread at a time.
class DebugInfo {
 public:
  // `file` must outlive it.
  explicit DebugInfo(DwarfFile& file);

  // What of the file's DWARF could not be read so far, as a clause.
  const absl::Status& status() const { return status_; }

  // Reads their units side by side, which the lookups below would do one by one.
  void ReadAhead(std::span<const uint64_t> addresses, bool with_inlined);

  bool HasUnitIn(uint64_t first, uint64_t last) const { return by_address_.HasAnyOf(first, last); }
  // Of the innermost inlined code.
  SourceLine LineAt(uint64_t address);
  // The compiler's working directory, or "".
  std::string DirectoryAt(uint64_t address);
  std::vector<InlinedCall> InlinedAt(uint64_t address);

 private:
  struct Unit {
    Dwarf_Die entry;
    std::optional<Dwarf_Die> whole = {};  // Another, if `entry` is only a skeleton.
    const LineTable* lines = nullptr;
    std::optional<InlineIndex> inlined = {};
    absl::Status entries = {};  // Of those that `inlined` read.
  };

  void FindEntries(Unit& unit);
  // It changes only that unit, whose entries must have been found for `with_inlined`.
  void Read(Unit& unit, bool with_inlined) const;
  InlineIndex& InlinedIn(Unit& unit);

  DwarfFile& file_;
  const DwarfFile::Handle handle_;
  absl::Status status_ = handle_.status;
  SplitUnits split_{file_};
  std::deque<Unit> units_;
  AddressSpace<Unit*> by_address_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DEBUG_INFO_H_
