#ifndef PMUKIT_IBS_HEAP_LOG_PATH_H_
#define PMUKIT_IBS_HEAP_LOG_PATH_H_

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "pmukit/ibs/heap/format.h"

namespace pmukit::ibs::internal::heap {

inline std::string LogPathOf(const std::string& capture) { return capture + kLogEnding; }

// The log beside a capture, or else beside what a link leads to. A directory capture may also be
// named with a slash, or by its file "data".
inline std::optional<std::string> FindLog(const std::string& capture) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path real =
      fs::canonical(capture == "standard input" ? "/dev/stdin" : capture, ignored);
  for (const fs::path& name :
       {fs::path(capture), real, real.filename() == "data" ? real.parent_path() : real}) {
    if (!name.empty() && fs::is_regular_file(LogPathOf(name), ignored)) return LogPathOf(name);
  }
  return std::nullopt;
}

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_HEAP_LOG_PATH_H_
