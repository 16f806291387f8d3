#include "pmukit/common/io/raw_input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/descriptor.h"
#include "pmukit/common/io/scratch_file.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {
namespace {

absl::StatusOr<Descriptor> OpenPart(const RawInput::Part& part) {
  Descriptor file(open(part.path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status = {};
  if (!file.is_open() || fstat(file.number(), &status) != 0) {
    return FileError(Printable(part.path), "open");
  }
  if (status.st_ino == part.inode) return file;
  return absl::DataLossError(Printable(part.path) + ": was replaced while it was read");
}

}  // namespace

absl::StatusOr<RawInput> RawInput::Whole(Input input, size_t most_bytes) {
  RawInput raw(std::move(input));
  PMUKIT_RETURN_IF_ERROR(raw.contents_ ? absl::OkStatus() : raw.Spool("", most_bytes + 1));
  return raw;
}

absl::StatusOr<RawInput> RawInput::Join(std::string name, std::span<const std::string> paths) {
  RawInput joined(FromBytes(std::move(name), ""));
  size_t end = 0;
  for (const std::string& path : paths) {
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) return FileError(Printable(path), "open");
    if (status.st_size == 0) continue;
    const size_t start = (end + kPartAlignment - 1) / kPartAlignment * kPartAlignment;
    end = start + status.st_size;
    joined.parts_.push_back({path, start, end - start, status.st_ino});
  }
  PMUKIT_RETURN_IF_ERROR(joined.Map(0, end));
  char* const all = static_cast<char*>(const_cast<void*>(joined.owner_.get()));
  for (const Part& part : joined.parts_) {
    PMUKIT_ASSIGN_OR_RETURN(const Descriptor file, OpenPart(part));
    if (mmap(all + part.start, part.size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file.number(), 0) ==
        MAP_FAILED) {
      return FileError(Printable(part.path), "map into memory");
    }
  }
  return joined;
}

void RawInput::Evict(std::string_view piece) const {
  if (!is_mapped()) return;
  const size_t into_page = reinterpret_cast<uintptr_t>(piece.data()) % getpagesize();
  madvise(const_cast<char*>(piece.data()) - into_page, piece.size() + into_page, MADV_DONTNEED);
}

absl::Status RawInput::Reread(std::string_view piece, char* copy) const {
  size_t offset = piece.data() - static_cast<const char*>(owner_.get());
  if (parts_.empty()) return ReadAt(file_, offset, {copy, piece.size()}, name_);
  const Part& part = *std::prev(std::ranges::upper_bound(parts_, offset, {}, &Part::start));
  offset = std::min(offset - part.start, part.size);
  const size_t size = std::min(piece.size(), part.size - offset);
  std::fill(copy + size, copy + piece.size(), '\0');
  PMUKIT_ASSIGN_OR_RETURN(const Descriptor file, OpenPart(part));
  return ReadAt(file, offset, {copy, size}, name_);
}

absl::StatusOr<size_t> RawInput::Read(std::span<char> buffer) {
  absl::StatusOr<size_t> count = file_.Read(buffer, name_);
  if (start_ && count.ok()) start_->append(buffer.data(), *count);
  return count;
}

absl::StatusOr<Input> RawInput::Again() {
  RawInput other(FromView(name_, contents_.value_or("")));
  other.owner_ = owner_;
  if (file_.is_open()) {
    other.file_ = Descriptor(fcntl(file_.number(), F_DUPFD_CLOEXEC, 0));
    if (!other.file_.is_open()) return FileError(name_, "open again");
  }
  if (contents_) return Input(std::move(other));
  if (!start_) return absl::FailedPreconditionError(name_ + ": has been read already");
  PMUKIT_RETURN_IF_ERROR(other.Spool(*start_));
  file_ = Descriptor(fcntl(other.file_.number(), F_DUPFD_CLOEXEC, 0));
  if (lseek(file_.number(), static_cast<off_t>(start_->size()), SEEK_SET) < 0) {
    return FileError(name_, "open again");
  }
  return Input(std::move(other));
}

absl::Status RawInput::Spool(std::string_view already_read, size_t enough) {
  PMUKIT_ASSIGN_OR_RETURN(ScratchFile copy, CreateScratchFile(absl::StrCat("a copy of ", name_)));
  std::vector<char> buffer(1 << 20);
  size_t size = 0;
  std::string_view piece = already_read;
  do {
    PMUKIT_RETURN_IF_ERROR(copy.file.WriteAll(piece, copy.name));
    size += piece.size();
    PMUKIT_ASSIGN_OR_RETURN(const size_t count, file_.Read(buffer, name_));
    piece = {buffer.data(), count};
  } while (!piece.empty() && size < enough);

  file_ = std::move(copy.file);
  if (size > 0) return Map(0, size);
  contents_ = std::string_view();
  return absl::OkStatus();
}

}  // namespace pmukit::internal
