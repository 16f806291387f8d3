#include "pmukit/ibs/record/heap_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/heap/format.h"
#include "pmukit/ibs/heap/log_path.h"
#include "pmukit/ibs/record/under_env.h"

namespace pmukit::ibs::internal {

namespace fs = std::filesystem;
using pmukit::internal::Descriptor;

absl::StatusOr<HeapLog> HeapLog::For(const Recording& recording, const std::string& own_path) {
  std::error_code ignored;
  const fs::path folder = fs::canonical(own_path, ignored).parent_path();
  const fs::path packaged = folder.parent_path() / "lib/pmukit";
  HeapLog log;
  log.path_ = heap::LogPathOf(fs::absolute(recording.output, ignored));
  log.library_ = folder / heap::kLibraryName;
  if (access(log.library_.c_str(), R_OK) != 0) log.library_ = packaged / heap::kLibraryName;
  if (access(log.library_.c_str(), R_OK) != 0) {
    return absl::NotFoundError(absl::StrCat("--heap needs ", heap::kLibraryName,
                                            ", which is neither in ", folder.native(), " nor in ",
                                            packaged.native(), "; copy it along with the command"));
  }
  // The loader splits or expands a path with any of these, and nothing escapes them.
  if (log.library_.find_first_of(" :$") != std::string::npos) {
    log.held_library_ = Descriptor(open(log.library_.c_str(), O_RDONLY | O_CLOEXEC));
    log.library_ = absl::StrCat(fs::canonical("/proc/self", ignored).native(), "/fd/",
                                log.held_library_.number());
  }
  return log;
}

Recording HeapLog::AddTo(Recording recording, std::string_view preloaded) const {
  recording.perf_options.insert(recording.perf_options.end(), {"-k", "CLOCK_MONOTONIC"});
  // In perf's own environment, they would make perf load the library too.
  recording.command =
      UnderEnv({absl::StrCat("LD_PRELOAD=", library_, preloaded.empty() ? "" : ":", preloaded),
                absl::StrCat(heap::kLogVariable, "=", path_)},
               recording.command);
  return recording;
}

absl::Status HeapLog::Create() {
  file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  return file_.is_open() ? absl::OkStatus() : pmukit::internal::FileError(path_, "create");
}

bool HeapLog::Close() const {
  constexpr uint32_t kClosed = 1;
  return lseek(file_.number(), 0, SEEK_END) > 0 &&
         pwrite(file_.number(), &kClosed, sizeof kClosed, offsetof(heap::FileHeader, is_closed)) >
             0;
}

}  // namespace pmukit::ibs::internal
