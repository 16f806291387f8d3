#include "pmukit/ibs/tasks/this_machine.h"

#include <elf.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>
#include <sys/vfs.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Descriptor;

utsname Names() {
  utsname names = {};
  uname(&names);
  return names;
}

int64_t Nanoseconds(const statx_timestamp& time) {
  return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
}

// File systems reuse an inode's number, but with another generation. It is 0 if they do not say.
uint32_t InodeGenerationOf(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  long generation = 0;
  return ioctl(file.number(), FS_IOC_GETVERSION, &generation) == 0 ? generation : 0;
}

bool IsOn(int64_t kind_of_file_system, const std::string& path) {
  struct statfs system = {};
  return statfs(path.c_str(), &system) == 0 && system.f_type == kind_of_file_system;
}

}  // namespace

std::string HostName() { return Names().nodename; }
std::string KernelRelease() { return Names().release; }

bool KernelHasBuildId(const std::string& build_id) {
  char notes[4096];
  const Descriptor file(open("/sys/kernel/notes", O_RDONLY | O_CLOEXEC));
  const size_t size = file.Read(notes, "").value_or(0);
  return !build_id.empty() && absl::StrContains(absl::BytesToHexString({notes, size}), build_id);
}

std::string OwnVdso() {
  const auto* const header = reinterpret_cast<const Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
  if (header == nullptr) return "";
  return {reinterpret_cast<const char*>(header),
          header->e_shoff + (size_t{header->e_shnum} * header->e_shentsize)};
}

std::optional<FileState> StateOf(const std::string& path) {
  struct statx status = {};
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
      !S_ISREG(status.stx_mode)) {
    return std::nullopt;
  }
  const int64_t written = Nanoseconds(status.stx_mtime);
  const uint64_t device = makedev(status.stx_dev_major, status.stx_dev_minor);
  return FileState{
      .identity = absl::StrCat(device, ":", status.stx_ino, ":", status.stx_size, ":", written),
      .inode = status.stx_ino,
      .written = written,
      .changed = Nanoseconds(status.stx_ctime),
      .born = (status.stx_mask & STATX_BTIME) != 0 ? Nanoseconds(status.stx_btime) : INT64_MAX,
      .device = device};
}

std::vector<std::string> PathsIn(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code failure;
  for (std::filesystem::directory_iterator one(folder, failure), end; !failure && one != end;
       one.increment(failure)) {
    paths.push_back(one->path());
  }
  std::ranges::sort(paths);
  return paths;
}

bool IsOnOverlay(const std::string& path) { return IsOn(OVERLAYFS_SUPER_MAGIC, path); }

bool IsOtherInode(const std::string& path, const FileState& state, const MappedInode& mapped) {
  const auto [device, inode, generation] = mapped;
  // Each tmpfs counts its inodes from 1. Elsewhere, one file may show several devices.
  if (device != 0 && device != state.device && IsOn(TMPFS_MAGIC, path)) return true;
  // An overlay may put its layer's number in the upper bits.
  if (inode != 0 && static_cast<uint32_t>(inode) != static_cast<uint32_t>(state.inode)) return true;
  // `perf inject --jit` gives each file that it writes the generation 1.
  const uint32_t own = generation > 1 ? InodeGenerationOf(path) : 0;
  return own != 0 && own != generation;
}

}  // namespace pmukit::ibs::internal
