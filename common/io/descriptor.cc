#include "pmukit/common/io/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "absl/strings/str_cat.h"

namespace pmukit::internal {

absl::Status FileError(std::string_view name, std::string_view action) {
  const int error = errno;
  if (error == ENOMEM) {
    return absl::ResourceExhaustedError(absl::StrCat(name, ": cannot ", action, ": out of memory"));
  }
  const absl::Status status = absl::ErrnoToStatus(error, absl::StrCat(name, ": cannot ", action));
  return error == EPIPE ? absl::CancelledError(status.message()) : status;
}

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

absl::StatusOr<size_t> Descriptor::Read(std::span<char> buffer, std::string_view name) const {
  const ssize_t count = TEMP_FAILURE_RETRY(read(number_, buffer.data(), buffer.size()));
  if (count < 0) return FileError(name, "read");
  return static_cast<size_t>(count);
}

bool Descriptor::ReadWouldWait() const {
  pollfd request = {number_, POLLIN, 0};
  return poll(&request, 1, 0) == 0;
}

absl::Status Descriptor::WriteAll(std::string_view bytes, std::string_view name) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(number_, bytes.data(), bytes.size()));
    if (count < 0) return FileError(name, "write");
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

void Descriptor::WidenPipe() const { fcntl(number_, F_SETPIPE_SZ, 1 << 20); }

}  // namespace pmukit::internal
