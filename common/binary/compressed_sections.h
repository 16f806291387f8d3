#ifndef PMUKIT_COMMON_BINARY_COMPRESSED_SECTIONS_H_
#define PMUKIT_COMMON_BINARY_COMPRESSED_SECTIONS_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/binary/elf_file.h"

// What a file keeps compressed in ways that elfutils does not undo. A failure gives its cause as a
// clause.
namespace pmukit::internal {

// Decompresses the DWARF sections that use zstd, and hides those that no lookup of ours reads,
// which libdw would otherwise decompress too. A section may grow to 1,000 times its size, or to 64
// MiB.
absl::Status PrepareDwarf(ElfFile& file, bool with_locations = false);

// The file of symbols inside `file` (MiniDebugInfo), of up to 256 MiB. Null if there is none.
absl::StatusOr<std::unique_ptr<ElfFile>> MiniDebugInfoOf(const ElfFile& file);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_COMPRESSED_SECTIONS_H_
