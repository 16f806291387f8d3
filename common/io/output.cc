#include "pmukit/common/io/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux.

// The number in a path such as /dev/fd/3.
std::optional<int> DescriptorAt(const fs::path& path) {
  int number = 0;
  if (!absl::SimpleAtoi(path.filename().native(), &number)) return std::nullopt;
  for (const char* const folder : {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"}) {
    std::error_code ignored;
    if (path.parent_path() == fs::weakly_canonical(folder, ignored)) return number;
  }
  return std::nullopt;
}

// One that closes on exec was not inherited: it is the program's own, and not what the user means.
Descriptor CopyOfInherited(int number) {
  if (fcntl(number, F_GETFD) == 0) return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0));
  errno = EBADF;
  return {};
}

std::string PathOf(const Descriptor& file) { return absl::StrCat("/proc/self/fd/", file.number()); }

// Puts off every signal to this thread while it lives.
class SignalsWait {
 public:
  SignalsWait() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  SignalsWait(const SignalsWait&) = delete;
  SignalsWait& operator=(const SignalsWait&) = delete;
  ~SignalsWait() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_ = {};
};

}  // namespace

std::string EndOfLinks(const std::string& path) {
  std::error_code error;
  fs::path place = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path folder = fs::canonical(place.parent_path(), error);
    if (error) break;
    place = folder / place.filename();
    const fs::path next = fs::read_symlink(place, error);
    if (error || DescriptorAt(place)) break;
    place = folder / next;
  }
  return place;
}

absl::StatusOr<std::unique_ptr<Output>> Output::Open(std::string_view path) {
  std::unique_ptr<Output> output(new Output);
  const std::string file(path);
  output->name_ = path == "-" ? "standard output" : Printable(path);
  const std::string target = path == "-" ? "" : EndOfLinks(file);
  const std::optional<int> number =
      path == "-" || path == "/dev/stdout" ? STDOUT_FILENO : DescriptorAt(target);
  struct stat old = {};
  const bool exists = path != "-" && stat(file.c_str(), &old) == 0;
  if (exists && S_ISREG(old.st_mode)) output->old_file_ = {old.st_dev, old.st_ino};
  if (number) {
    output->file_ = CopyOfInherited(*number);
  } else if (exists && !S_ISREG(old.st_mode)) {
    output->file_ = Descriptor(open(file.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (exists ? access(file.c_str(), W_OK) == 0 : errno == ENOENT && !file.empty()) {
    output->CreateDraft(target);
  }
  if (!output->file_.is_open()) return FileError(output->name_, "write");
  if (exists && !output->draft_.empty()) fchmod(output->file_.number(), old.st_mode & ACCESSPERMS);
  output->file_.WidenPipe();
  return output;
}

// The draft lies beside the file that links lead to, so that renaming it keeps the links. Without a
// name, it does not outlast even a process that is killed.
void Output::CreateDraft(const std::string& target) {
  const fs::path folder = fs::path(target).parent_path();
  target_ = target;
  std::string draft = folder / absl::StrCat(".pmukit-", absl::Hex(std::random_device()()));
  file_ = Descriptor(open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, DEFFILEMODE));
  draft_is_nameless_ = file_.is_open() && access(PathOf(file_).c_str(), F_OK) == 0;
  if (!draft_is_nameless_) {
    file_ = Descriptor(open(draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
  }
  if (file_.is_open()) draft_ = std::move(draft);
}

Output::~Output() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

absl::Status Output::Commit() {
  if (draft_.empty()) return absl::OkStatus();
  // Network file systems report a full disk only when a descriptor is closed.
  if (close(dup(file_.number())) != 0) return FileError(name_, "write");
  struct stat old = {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  // Renaming would part a file from its other names, and cannot replace one that is mounted.
  if ((exists && old.st_nlink > 1) || !RenameDraft()) {
    PMUKIT_RETURN_IF_ERROR(exists ? CopyDraft() : FileError(name_, "write"));
    unlink(draft_.c_str());
  }
  draft_.clear();
  return absl::OkStatus();
}

bool Output::RenameDraft() {
  return (!draft_is_nameless_ || linkat(AT_FDCWD, PathOf(file_).c_str(), AT_FDCWD, draft_.c_str(),
                                        AT_SYMLINK_FOLLOW) == 0) &&
         std::rename(draft_.c_str(), target_.c_str()) == 0;
}

// Whatever could stop the copy half way is met before it starts, as far as it can be.
absl::Status Output::CopyDraft() const {
  std::vector<char> buffer(1 << 16);
  const SignalsWait signals_wait;
  const Descriptor target(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  const off_t size = lseek(file_.number(), 0, SEEK_CUR);
  if (!target.is_open() || lseek(file_.number(), 0, SEEK_SET) != 0 ||
      (fallocate(target.number(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
       (errno == ENOSPC || errno == EDQUOT))) {
    return FileError(name_, "write");
  }
  while (true) {
    PMUKIT_ASSIGN_OR_RETURN(const size_t count, file_.Read(buffer, name_));
    if (count == 0) break;
    PMUKIT_RETURN_IF_ERROR(target.WriteAll({buffer.data(), count}, name_));
  }
  if (ftruncate(target.number(), size) != 0 || close(dup(target.number())) != 0) {
    return FileError(name_, "write");
  }
  return absl::OkStatus();
}

bool Output::IsTerminal() const { return isatty(file_.number()) != 0; }

bool Output::Overwrites(const std::string& path) const {
  struct stat other = {};
  return old_file_ && stat(path.c_str(), &other) == 0 && old_file_->first == other.st_dev &&
         old_file_->second == other.st_ino;
}

}  // namespace pmukit::internal
