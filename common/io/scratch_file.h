#ifndef PMUKIT_COMMON_IO_SCRATCH_FILE_H_
#define PMUKIT_COMMON_IO_SCRATCH_FILE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::internal {

// A file in $TMPDIR that is in no folder, and so goes when it is closed.
struct ScratchFile {
  // Frees the disk behind bytes that are no longer needed, if the file system can.
  void Release(uint64_t offset, uint64_t size) const;

  Descriptor file;
  std::string name;  // For messages. It says what the file is for, and how to move it.
};

absl::StatusOr<ScratchFile> CreateScratchFile(std::string_view purpose);

// Fills `buffer` from `offset` of any file. It is an error if the file ends before that.
absl::Status ReadAt(const Descriptor& file, uint64_t offset, std::span<char> buffer,
                    std::string_view name);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_SCRATCH_FILE_H_
