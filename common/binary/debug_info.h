#ifndef PMUKIT_COMMON_BINARY_DEBUG_INFO_H_
#define PMUKIT_COMMON_BINARY_DEBUG_INFO_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <memory>

#include "pmukit/common/binary/address_space.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/source_line.h"

namespace pmukit::internal {

// The DWARF of a file, which may have none. It is for one thread at a time.
class DebugInfo {
 public:
  // `file` must outlive it.
  explicit DebugInfo(const ElfFile& file);

  // Of the innermost inlined code.
  SourceLine LineAt(uint64_t address);

 private:
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;
  AddressSpace<Dwarf_Die> units_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DEBUG_INFO_H_
