// FileSearch's search for lists of symbols: a JIT's map, and the kernel's kallsyms.

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/ibs/symbols/file_paths.h"
#include "pmukit/ibs/symbols/file_search.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {

absl::StatusOr<std::string> FileSearch::FindJitMap(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  const std::string name = FileNameOf(binary.path);
  std::vector<std::string> paths = {FolderOf(binary.capture) + name, root_ + binary.path};
  // In a container, a JIT writes to its own /tmp, under its own pid.
  const std::string_view pid = absl::StripSuffix(absl::StripPrefix(name, "perf-"), ".map");
  if (const auto process =
          mapped.is_of_other_host ? std::nullopt : LiveProcesses::Find(pid, mapped.recorded_by)) {
    const std::string own_path = absl::StrCat("/tmp/perf-", process->own_pid, ".map");
    if (has_other_root()) paths.push_back(root_ + own_path);
    std::error_code ignored;
    if (process->own_pid != pid ||
        !std::filesystem::equivalent(process->root + "/tmp", "/tmp", ignored)) {
      paths.insert(paths.begin() + 1, process->root + own_path);
    }
  }
  absl::Status cause = absl::NotFoundError("it was not found");
  for (const std::string& path : paths) {
    if (!IsRegular(path)) continue;
    // Any process here with the same pid leaves a map in /tmp, where the capture may lie too.
    std::error_code ignored;
    const bool is_local =
        root_.empty() && std::filesystem::equivalent(FolderOf(path) + ".", "/tmp", ignored);
    if (!mapped.is_of_other_host || !is_local) return path;
    cause = absl::AbortedError("it is this machine's");
  }
  return cause;
}

std::vector<std::string> FileSearch::FindKallsyms(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  std::vector<std::string> paths;
  if (const std::string copy = ByBuildId(cache_, binary.build_id, "/kallsyms"); IsRegular(copy)) {
    paths.push_back(copy);
  }
  if (binary.build_id.empty() ? mapped.is_of_this_kernel : KernelHasBuildId(binary.build_id)) {
    paths.emplace_back("/proc/kallsyms");
  }
  // The kernel takes long to print its list, but the copy's modules may be those of an older boot.
  if (binary.kind == Binary::Kind::kModule) std::ranges::reverse(paths);
  return paths;
}

}  // namespace pmukit::ibs::internal
