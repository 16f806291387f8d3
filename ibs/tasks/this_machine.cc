#include "pmukit/ibs/tasks/this_machine.h"

#include <elf.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>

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

int64_t Nanoseconds(const timespec& time) { return (time.tv_sec * 1'000'000'000) + time.tv_nsec; }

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
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const int64_t written = Nanoseconds(status.st_mtim);
  return FileState{
      absl::StrCat(status.st_dev, ":", status.st_ino, ":", status.st_size, ":", written),
      status.st_ino, written, Nanoseconds(status.st_ctim)};
}

uint32_t InodeGenerationOf(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  long generation = 0;
  return ioctl(file.number(), FS_IOC_GETVERSION, &generation) == 0 ? generation : 0;
}

}  // namespace pmukit::ibs::internal
