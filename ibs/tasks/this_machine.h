#ifndef PMUKIT_IBS_TASKS_THIS_MACHINE_H_
#define PMUKIT_IBS_TASKS_THIS_MACHINE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What the running system says of itself, to tell whether a capture is from here.
namespace pmukit::ibs::internal {

std::string HostName();
std::string KernelRelease();
bool KernelHasBuildId(const std::string& build_id);

// The ELF file that the kernel maps into every 64-bit process. Empty if there is none.
std::string OwnVdso();

struct FileState {
  std::string identity;  // Equal for all the paths of one file, while it does not change.
  uint64_t inode;
  int64_t written;           // In nanoseconds since 1970.
  int64_t changed;           // Unlike `written`, no copy or archive can set it.
  int64_t born = INT64_MAX;  // Not every file system tells.
  uint64_t device = 0;
};
// Only of a regular file.
std::optional<FileState> StateOf(const std::string& path);

// Sorted. It gives what it could read, since a folder of /proc may go meanwhile.
std::vector<std::string> PathsIn(const std::string& folder);

// A container's own files often are. Their inodes need not be those that the kernel records.
bool IsOnOverlay(const std::string& path);

// As the kernel records it for a mapping. What is not known is 0.
struct MappedInode {
  uint64_t device;
  uint64_t number;
  uint32_t generation;
};
// Whether the file at `path` is known to be another than the one that was mapped.
bool IsOtherInode(const std::string& path, const FileState& state, const MappedInode& mapped);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_THIS_MACHINE_H_
