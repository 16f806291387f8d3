#ifndef PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_
#define PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

struct FoundFile {
  std::unique_ptr<pmukit::internal::ElfFile> elf = {};
  std::string identity = {};  // Equal for the links to a file, and for copies that have a build id.
};

// Knows where the files behind a capture's binaries may be. Any thread may use it.
class FileSearch {
 public:
  // As in SymbolPaths.
  FileSearch(std::string root, std::string build_id_cache)
      : root_(std::move(root)), cache_(std::move(build_id_cache)) {}

  // A failure says why the binary has no symbols.
  absl::StatusOr<FoundFile> FindFile(const Binary& binary);
  // It has no `elf` if there is none.
  FoundFile FindDebugFile(const Binary& binary, const pmukit::internal::ElfFile& file);
  absl::StatusOr<std::string> FindJitMap(const Binary& binary);
  // The lists that may serve the kernel or a module, the best first.
  std::vector<std::string> FindKallsyms(const Binary& binary);

  // Whether the binary is known only by a path that another machine may fill differently.
  bool MayBeAnotherHosts(const Binary& binary) const;
  // Every file that it has looked into or given.
  std::vector<std::string> found() const;

 private:
  bool IsRegular(const std::string& path);
  FoundFile OpenElf(const std::string& path);

  const std::string root_;
  const std::string cache_;
  mutable std::mutex mutex_;
  std::set<std::string> found_;
};

// Equal for all the paths of one file, while it does not change.
std::string IdentityOf(const std::string& path);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_
