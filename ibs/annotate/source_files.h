#ifndef PMUKIT_IBS_ANNOTATE_SOURCE_FILES_H_
#define PMUKIT_IBS_ANNOTATE_SOURCE_FILES_H_

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/common/base/diagnostics.h"

namespace pmukit::ibs {

// Finds and keeps the source files that DWARF names. As DWARF can name any file, it uses only one
// that the binary's owner could read, or that lies under one of its folders.
class SourceFiles {
 public:
  // `folders` hold sources that have moved. A file is sought in them by each ending of its path,
  // the longest first, unless it is still where it was compiled and is no newer than the binary.
  explicit SourceFiles(std::vector<std::string> folders = {}) : folders_(std::move(folders)) {}

  // Show these to the user.
  std::vector<std::string> warnings() const { return diagnostics_.Messages(); }

  const pmukit::internal::Diagnostics& diagnostics() const { return diagnostics_; }

  // The binary that names a source.
  struct Maker {
    std::set<uid_t> owners;                 // Whoever may have written its DWARF.
    std::vector<std::string> made_from_it;  // The source should be no newer than these files.

    friend auto operator<=>(const Maker&, const Maker&) = default;
  };

  // It is empty if it cannot be shown. `path` may be relative to `directory`. `samples` fell on it.
  std::string_view LineOf(const Maker& maker, const std::string& directory, const std::string& path,
                          size_t number, uint64_t samples);
  const std::vector<std::string>& files_read() const { return files_read_; }

 private:
  struct Source {
    std::vector<std::string> lines = {};
    std::optional<pmukit::internal::Diagnostic> warning = {};
  };

  Source Find(const Maker& maker, const std::string& path);
  Source Read(const Maker& maker, const std::string& path);

  std::vector<std::string> folders_;
  std::map<Maker, std::map<std::string, Source>> sources_;  // And then by path.
  std::vector<std::string> files_read_;
  pmukit::internal::Diagnostics diagnostics_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANNOTATE_SOURCE_FILES_H_
