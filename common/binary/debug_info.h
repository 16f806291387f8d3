#ifndef PMUKIT_COMMON_BINARY_DEBUG_INFO_H_
#define PMUKIT_COMMON_BINARY_DEBUG_INFO_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/binary/address_space.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/inline_index.h"
#include "pmukit/common/binary/source_line.h"

namespace pmukit::internal {

// The DWARF of a file, which may have none. It is for one thread at a time.
class DebugInfo {
 public:
  // `file` must outlive it.
  explicit DebugInfo(ElfFile& file);

  // What of the file's DWARF could not be read so far, as a clause.
  const absl::Status& status() const { return status_; }

  // Of the innermost inlined code.
  SourceLine LineAt(uint64_t address);
  // The compiler's working directory, or "".
  std::string DirectoryAt(uint64_t address);
  std::vector<InlinedCall> InlinedAt(uint64_t address);
  // Its .debug_frame, or null.
  Dwarf_CFI* call_frames() { return dwarf_getcfi(dwarf_.get()); }

 private:
  struct Unit {
    Dwarf_Die entry;
    std::optional<InlineIndex> inlined = {};
    bool has_checked_lines = false;
  };

  void IndexUnits();
  InlineIndex& InlinedIn(Unit& unit);
  bool IsUnderDroppedCode(Unit& unit, uint64_t address);

  absl::Status status_;
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
  std::deque<Unit> units_;
  AddressSpace<Unit*> by_address_;
};

// libdw's lookups find nothing both where a compiler said nothing and where DWARF is damaged. These
// tell the two apart. A failure gives its cause as a clause.

// Of the sections, and the first entry of each unit. `dwarf` is what libdw just made of `file`,
// and may be null.
absl::Status CheckDwarf(const ElfFile& file, Dwarf* dwarf);

// These read much of a unit.
absl::Status CheckEntries(Dwarf_Die unit);
absl::Status CheckLines(Dwarf_Die unit);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DEBUG_INFO_H_
