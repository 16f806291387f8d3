#ifndef PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_
#define PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/part_finder.h"
#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/ibs/symbols/live_processes.h"
#include "pmukit/ibs/symbols/name_warnings.h"

namespace pmukit::ibs::internal {

struct FoundFile {
  std::unique_ptr<pmukit::internal::ElfFile> elf = {};
  std::string identity = {};  // Equal for the links to a file, and for copies that have a build id.
  std::string path = {};
  std::optional<NameFault> doubt = {};  // Why it may be another than the one that ran.
  std::string root = {};  // Of the live process through which it was found, if it was.
};

// Knows where the files behind a capture's binaries may be. A failure gives its cause as a clause.
// Any thread may use it.
class FileSearch {
 public:
  explicit FileSearch(const SymbolPaths& paths)
      : root_(paths.root),
        cache_(paths.build_id_cache),
        debug_folders_(paths.debug_folders),
        debuginfod_cache_(paths.debuginfod_cache) {}

  // Where the file lies, unless it has gone.
  std::string OwnPathOf(const Binary& binary) const;
  // It fails with kNotFound if there is no file, with kAborted if there is only another build, and
  // with kOutOfRange if there is only a file that has taken its place.
  absl::StatusOr<FoundFile> FindFile(const MappedBinary& mapped);
  // It has no `elf` if there is none, and fails if there is only one that cannot be used.
  absl::StatusOr<FoundFile> FindDebugFile(const Binary& binary, const FoundFile& found);
  // For the files that the DWARF of `file`, or else of `debug`, refers to. It must not outlive
  // this.
  std::unique_ptr<pmukit::internal::PartFinder> PartsOf(const Binary& binary, const FoundFile& file,
                                                        const FoundFile& debug);
  // It fails with kAborted if there is only this machine's map for another host's process.
  absl::StatusOr<std::string> FindJitMap(const MappedBinary& mapped);
  // The lists that may serve the kernel or a module, the best first.
  std::vector<std::string> FindKallsyms(const MappedBinary& mapped);

  // Every file that it has looked into or given.
  std::vector<std::string> found() const;

 private:
  class Parts;

  bool IsRegular(const std::string& path);
  absl::StatusOr<FoundFile> OpenElf(const std::string& path);
  absl::StatusOr<FoundFile> FindByPathOrId(const MappedBinary& mapped);
  std::optional<FoundFile> FindInProcesses(const MappedBinary& mapped, LiveProcesses::Among among);
  std::optional<FoundFile> FindOldLink(const MappedBinary& mapped);
  // The places that have debug files by build id. `root` is that of a FoundFile.
  std::vector<std::string> DebugPathsOf(const std::string& id, const std::string& root);
  // By build id, whatever their names. Folders inside those are left out.
  const std::multimap<std::string, std::string>& FilesInDebugFolders();
  bool has_other_root() const { return root_.find_first_not_of('/') != std::string::npos; }

  const std::string root_;
  const std::string cache_;
  const std::vector<std::string> debug_folders_;
  const std::string debuginfod_cache_;
  LiveProcesses processes_;
  std::once_flag listed_;
  std::multimap<std::string, std::string> in_debug_folders_;
  mutable std::mutex mutex_;
  std::set<std::string> found_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_FILE_SEARCH_H_
