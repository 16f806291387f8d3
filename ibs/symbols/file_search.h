#ifndef PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_
#define PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/symbols/name_warnings.h"

namespace pmukit::ibs::internal {

struct FoundFile {
  std::unique_ptr<pmukit::internal::ElfFile> elf = {};
  std::string identity = {};  // Equal for the links to a file, and for copies that have a build id.
  std::string path = {};
};

// Knows where the files behind a capture's binaries may be. A failure gives its cause as a clause.
// Any thread may use it.
class FileSearch {
 public:
  // As in SymbolPaths.
  FileSearch(std::string root, std::string build_id_cache)
      : root_(std::move(root)), cache_(std::move(build_id_cache)) {}

  // Where the file lies, unless it has gone.
  std::string OwnPathOf(const Binary& binary) const;
  // It fails with kNotFound if there is no file, and with kAborted if there is only another build.
  absl::StatusOr<FoundFile> FindFile(const MappedBinary& mapped);
  // It has no `elf` if there is none, and fails if there is only one that cannot be used.
  absl::StatusOr<FoundFile> FindDebugFile(const Binary& binary,
                                          const pmukit::internal::ElfFile& file);
  // It fails with kAborted if there is only this machine's map for another host's process.
  absl::StatusOr<std::string> FindJitMap(const MappedBinary& mapped);
  // The lists that may serve the kernel or a module, the best first.
  std::vector<std::string> FindKallsyms(const MappedBinary& mapped);

  // For a binary without a build id: why the file at its path is, or may be, another.
  std::optional<NameFault> DoubtAbout(const MappedBinary& mapped) const;
  // Every file that it has looked into or given.
  std::vector<std::string> found() const;

 private:
  bool IsRegular(const std::string& path);
  absl::StatusOr<FoundFile> OpenElf(const std::string& path);

  const std::string root_;
  const std::string cache_;
  mutable std::mutex mutex_;
  std::set<std::string> found_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_
