#ifndef PMUKIT_IBS_SYMBOLS_LIVE_PROCESSES_H_
#define PMUKIT_IBS_SYMBOLS_LIVE_PROCESSES_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/base/load_cache.h"
#include "pmukit/ibs/profile/binary.h"

namespace pmukit::ibs::internal {

// The kernel marks the path of a file that was deleted, or that never had a name.
std::string_view WithoutDeletedMark(std::string_view path);

// What /proc tells of the processes that still run. Through them, files can be read that lie in a
// container, that were deleted, or that never had a name. Any thread may use it.
class LiveProcesses {
 public:
  struct File {
    std::string path;  // In /proc.
    std::string root;  // The process's own.
    bool is_mapped_inode;
  };
  struct Process {
    std::string root;
    std::string own_pid;  // In its own namespace.
  };

  // Reading the mappings of all takes long on a busy machine, and is seldom needed if the one that
  // the capture names still runs.
  enum class Among : uint8_t { kFirstToMapIt, kAll };

  // The distinct files that processes have mapped under that binary's path.
  std::vector<File> FilesAt(const MappedBinary& mapped, Among among);
  // None unless it had started by that time, in nanoseconds since 1970.
  static std::optional<Process> Find(std::string_view pid, int64_t started_by);

 private:
  struct Entry {
    std::string folder;  // Of the process.
    std::string range;
    uint64_t device;
    uint64_t inode;
  };
  using ByPath = std::map<std::string, std::vector<Entry>, std::less<>>;

  static void ReadMaps(const std::string& folder, ByPath& by_path);
  // Without a pid, of all.
  std::shared_ptr<const ByPath> MapsOf(std::optional<int32_t> pid);
  static std::optional<std::string> PathTo(const Entry& entry, std::string_view own_path);

  pmukit::internal::LoadCache<std::optional<int32_t>, std::shared_ptr<const ByPath>> maps_{
      SIZE_MAX};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_LIVE_PROCESSES_H_
