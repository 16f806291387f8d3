#include "pmukit/common/io/scratch_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "absl/strings/str_cat.h"

namespace pmukit::internal {

void ScratchFile::Release(uint64_t offset, uint64_t size) const {
  fallocate(file.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(size));
}

absl::StatusOr<ScratchFile> CreateScratchFile(std::string_view purpose) {
  const char* const folder = std::getenv("TMPDIR");
  std::string path =
      absl::StrCat(folder != nullptr && *folder != 0 ? folder : "/tmp", "/pmukit-XXXXXX");
  ScratchFile scratch = {{}, absl::StrCat(path, " (", purpose, "; $TMPDIR moves it)")};
  scratch.file = Descriptor(mkostemp(path.data(), O_CLOEXEC));
  if (!scratch.file.is_open()) return FileError(scratch.name, "create");
  unlink(path.c_str());
  return scratch;
}

absl::Status ReadAt(const Descriptor& file, uint64_t offset, std::span<char> buffer,
                    std::string_view name) {
  while (!buffer.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        pread(file.number(), buffer.data(), buffer.size(), static_cast<off_t>(offset)));
    if (count < 0) return FileError(name, "read");
    if (count == 0) return absl::DataLossError(absl::StrCat(name, ": shrank while it was read"));
    buffer = buffer.subspan(count);
    offset += count;
  }
  return absl::OkStatus();
}

}  // namespace pmukit::internal
