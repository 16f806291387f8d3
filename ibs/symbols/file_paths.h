#ifndef PMUKIT_IBS_SYMBOLS_FILE_PATHS_H_
#define PMUKIT_IBS_SYMBOLS_FILE_PATHS_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {

// Where caches and debug folders keep a file by its build id. Empty for an id that is too short.
inline std::string ByBuildId(std::string_view folder, std::string_view id,
                             std::string_view ending = "") {
  if (id.size() < 4) return "";
  return absl::StrCat(folder, "/.build-id/", id.substr(0, 2), "/", id.substr(2), ending);
}

inline std::string InDebuginfodCache(std::string_view cache, std::string_view id,
                                     std::string_view kind) {
  return cache.empty() || id.empty() ? "" : absl::StrCat(cache, "/", id, "/", kind);
}

inline std::string FileNameOf(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

// With its last slash.
inline std::string FolderOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_FILE_PATHS_H_
