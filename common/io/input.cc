#include "pmukit/common/io/input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit {

using internal::Descriptor;
using internal::FileError;

absl::StatusOr<Input> Input::Open(std::string_view path) {
  Input input;
  input.name_ = path == "-" ? "standard input" : internal::Printable(path);
  input.file_ = Descriptor(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(std::string(path).c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  if (!input.file_.is_open() || fstat(input.file_.number(), &status) != 0) {
    return FileError(input.name_, "open");
  }
  // Files under /proc claim to be empty, so they are streams too.
  if (S_ISREG(status.st_mode) && status.st_size > 0) {
    const off_t position = lseek(input.file_.number(), 0, SEEK_CUR);
    PMUKIT_RETURN_IF_ERROR(
        input.Map(std::clamp<off_t>(position, 0, status.st_size), status.st_size));
  } else {
    input.file_.WidenPipe();
  }
  return input;
}

Input Input::FromBytes(std::string name, std::string bytes) {
  Input input;
  input.name_ = std::move(name);
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  input.contents_ = *owner;
  input.owner_ = std::move(owner);
  return input;
}

Input Input::FromView(std::string name, std::string_view bytes) {
  Input input = FromBytes(std::move(name), "");
  input.contents_ = bytes;
  return input;
}

absl::Status Input::Map(size_t start, size_t end) {
  const int flags = file_.is_open() ? MAP_PRIVATE : MAP_PRIVATE | MAP_ANONYMOUS;
  void* const address = mmap(nullptr, end, PROT_READ, flags, file_.number(), 0);
  if (address == MAP_FAILED) return FileError(name_, "map into memory");
  owner_ = std::shared_ptr<void>(address, [end](void* mapping) { munmap(mapping, end); });
  contents_ = std::string_view(static_cast<const char*>(address), end).substr(start);
  return absl::OkStatus();
}

}  // namespace pmukit
