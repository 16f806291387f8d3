#ifndef PMUKIT_COMMON_BINARY_SHARED_DWARF_H_
#define PMUKIT_COMMON_BINARY_SHARED_DWARF_H_

#include <memory>

#include "absl/status/statusor.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/part_finder.h"

namespace pmukit::internal {

// The file to which dwz moved a part of `file`'s DWARF, or null if it moved none. It fails with
// kNotFound, and with its cause and remedy as a clause. Either way, libdw will not look for that
// file itself, as it would take one of another build.
absl::StatusOr<std::unique_ptr<ElfFile>> OpenSharedDwarf(const ElfFile& file, PartFinder& finder);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SHARED_DWARF_H_
