#ifndef PMUKIT_IBS_ANNOTATE_SOURCE_FILES_H_
#define PMUKIT_IBS_ANNOTATE_SOURCE_FILES_H_

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pmukit::ibs {

// Finds and keeps the source files that DWARF names.
class SourceFiles {
 public:
  // `folders` hold sources that have moved. A file is sought in them by each ending of its path,
  // the longest first, and then where it was compiled.
  explicit SourceFiles(std::vector<std::string> folders = {}) : folders_(std::move(folders)) {}

  // Show these to the user.
  std::vector<std::string> warnings() const;

  // The rest is not API.

  // It is empty if it cannot be read. `path` may be relative to `directory`. It should be no newer
  // than the files `made_from_it`.
  std::string_view LineOf(const std::string& directory, const std::string& path, size_t number,
                          std::span<const std::string> made_from_it);
  const std::vector<std::string>& files_read() const { return files_read_; }

 private:
  std::vector<std::string> Read(const std::string& path, std::span<const std::string> made_from_it);

  std::vector<std::string> folders_;
  std::map<std::string, std::vector<std::string>> lines_;  // By path.
  std::vector<std::string> files_read_;
  std::vector<std::string> missing_;
  std::vector<std::string> warnings_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANNOTATE_SOURCE_FILES_H_
