#include "pmukit/common/io/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {

absl::StatusOr<std::unique_ptr<Output>> Output::Open(std::string_view path) {
  std::unique_ptr<Output> output(new Output);
  const std::string file(path);
  output->name_ = path == "-" ? "standard output" : Printable(path);
  struct stat existing = {};
  const bool exists = path != "-" && stat(file.c_str(), &existing) == 0;
  if (path == "-" || path == "/dev/stdout") {
    output->file_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    output->file_ = Descriptor(open(file.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (!exists || access(file.c_str(), W_OK) == 0) {
    PMUKIT_RETURN_IF_ERROR(output->CreateDraft(file));
    if (exists) fchmod(output->file_.number(), existing.st_mode & ACCESSPERMS);
  }
  if (!output->file_.is_open()) return FileError(output->name_, "write");
  output->file_.WidenPipe();
  return output;
}

absl::Status Output::CreateDraft(const std::string& path) {
  // The draft lies beside the file that links lead to, so that renaming it keeps the links.
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) return absl::ErrnoToStatus(error.value(), name_ + ": cannot write");
  const std::string draft =
      target.parent_path() / absl::StrCat(".pmukit-", absl::Hex(std::random_device()()));
  file_ = Descriptor(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
  if (!file_.is_open()) return FileError(name_, "write");
  draft_ = draft;
  target_ = target;
  return absl::OkStatus();
}

Output::~Output() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

absl::Status Output::Commit() {
  if (draft_.empty()) return absl::OkStatus();
  // Network file systems report a full disk only when a descriptor is closed.
  if (close(dup(file_.number())) != 0 || std::rename(draft_.c_str(), target_.c_str()) != 0) {
    return FileError(name_, "write");
  }
  draft_.clear();
  return absl::OkStatus();
}

bool Output::IsTerminal() const { return isatty(file_.number()) != 0; }

}  // namespace pmukit::internal
