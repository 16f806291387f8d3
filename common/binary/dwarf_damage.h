#ifndef PMUKIT_COMMON_BINARY_DWARF_DAMAGE_H_
#define PMUKIT_COMMON_BINARY_DWARF_DAMAGE_H_

#include <elfutils/libdw.h>

#include "absl/status/status.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/line_table.h"

// libdw's lookups find nothing both where a compiler said nothing and where DWARF is damaged. These
// tell the two apart. A failure gives its cause as a clause.
namespace pmukit::internal {

// Of the sections, and the first entry of each unit. `dwarf` is what libdw just made of `file`,
// and may be null.
absl::Status CheckDwarf(const ElfFile& file, Dwarf* dwarf);

// It reads much of the unit.
absl::Status CheckEntries(Dwarf_Die unit);
absl::Status CheckLines(Dwarf_Die unit, const LineTable& lines);

// Keeps the first failure. Of missing files it keeps the first by name, since threads meet those in
// any order.
void KeepCause(absl::Status& kept, const absl::Status& met);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DWARF_DAMAGE_H_
