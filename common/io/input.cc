#include "pmukit/common/io/input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/scratch_file.h"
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
  void* const address = mmap(nullptr, end, PROT_READ, MAP_PRIVATE, file_.number(), 0);
  if (address == MAP_FAILED) return FileError(name_, "map into memory");
  owner_ = std::shared_ptr<void>(address, [end](void* mapping) { munmap(mapping, end); });
  contents_ = std::string_view(static_cast<const char*>(address), end).substr(start);
  return absl::OkStatus();
}

void Input::Evict(std::string_view part) const {
  if (!file_.is_open()) return;
  const size_t into_page = reinterpret_cast<uintptr_t>(part.data()) % getpagesize();
  madvise(const_cast<char*>(part.data()) - into_page, part.size() + into_page, MADV_DONTNEED);
}

absl::Status Input::Reread(std::string_view part, char* copy) const {
  return internal::ReadAt(file_, part.data() - static_cast<const char*>(owner_.get()),
                          {copy, part.size()}, name_);
}

absl::StatusOr<size_t> Input::Read(std::span<char> buffer) { return file_.Read(buffer, name_); }

absl::Status Input::Spool(std::string_view already_read, size_t enough) {
  PMUKIT_ASSIGN_OR_RETURN(internal::ScratchFile copy,
                          internal::CreateScratchFile(absl::StrCat("a copy of ", name_)));
  std::vector<char> buffer(1 << 20);
  size_t size = 0;
  std::string_view piece = already_read;
  do {
    PMUKIT_RETURN_IF_ERROR(copy.file.WriteAll(piece, copy.name));
    size += piece.size();
    PMUKIT_ASSIGN_OR_RETURN(const size_t count, Read(buffer));
    piece = {buffer.data(), count};
  } while (!piece.empty() && size < enough);

  file_ = std::move(copy.file);
  if (size > 0) return Map(0, size);
  contents_ = std::string_view();
  return absl::OkStatus();
}

}  // namespace pmukit
