#ifndef PMUKIT_IBS_TASKS_THIS_MACHINE_H_
#define PMUKIT_IBS_TASKS_THIS_MACHINE_H_

#include <cstdint>
#include <optional>
#include <string>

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
  int64_t written;  // In nanoseconds since 1970.
  int64_t changed;  // Unlike `written`, no copy or archive can set it.
};
// Only of a regular file.
std::optional<FileState> StateOf(const std::string& path);

// File systems reuse an inode's number, but with another generation. It is 0 if they do not say.
uint32_t InodeGenerationOf(const std::string& path);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_THIS_MACHINE_H_
