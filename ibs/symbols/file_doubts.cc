#include "pmukit/ibs/symbols/file_doubts.h"

#include <sys/sysmacros.h>

#include <algorithm>
#include <cstdint>

#include "pmukit/common/binary/elf_file.h"
#include "pmukit/ibs/symbols/live_processes.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {
namespace {

// Overlays, tmpfs and the like have no disk's number.
bool IsDisk(uint64_t device) { return major(device) != 0; }

}  // namespace

bool SameBuild(std::string_view recorded, std::string_view found) {
  return !found.empty() && recorded.starts_with(found.substr(0, 40)) &&
         recorded.find_first_not_of('0', found.size()) == std::string_view::npos;
}

bool IsDeleted(const Binary& binary) { return binary.path != WithoutDeletedMark(binary.path); }

bool IsOfOtherHost(const Binary& binary) {
  return !binary.host.empty() && binary.host != HostName();
}

std::optional<NameFault> DoubtAbout(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  if (!binary.build_id.empty()) return {};
  // What has the path of a deleted file is a later one, though it may have that one's inode.
  if (IsDeleted(binary)) return NameFault::kChanged;
  if (IsOfOtherHost(binary)) return NameFault::kOtherHost;
  const std::optional<FileState> state = StateOf(binary.path);
  if (!state) return {};
  const bool is_same_file =
      !IsOtherInode(binary.path, *state, {mapped.device, mapped.inode, mapped.inode_generation});
  if (is_same_file && state->changed <= mapped.recorded_by) return {};
  // A new link, such as perf makes in its cache, looks like a copy that kept an older time.
  return is_same_file && state->written <= mapped.recorded_by ? NameFault::kMayHaveChanged
                                                              : NameFault::kChanged;
}

bool MayHaveIdOfOtherFile(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  // With a build id, it has an inode only if its path leads to another one.
  const std::optional<FileState> state =
      !binary.build_id.empty() && mapped.inode != 0 ? StateOf(binary.path) : std::nullopt;
  if (!state) return false;
  // What perf saw at that path is gone. That matters unless it was the very file that ran.
  if (std::min(state->born, state->changed) > mapped.recorded_by)
    return IsDisk(state->device) && mapped.device != 0 && !IsDisk(mapped.device);
  const auto file = pmukit::internal::ElfFile::Open(binary.path);
  if (!file.ok() || !SameBuild(binary.build_id, (*file)->build_id())) return false;
  // Some kernels record the inode beneath an overlay, so only its times show a replacement.
  if (IsDisk(mapped.device) && IsOnOverlay(binary.path))
    return mapped.recorded_from <= state->written && state->written <= mapped.recorded_by;
  return true;
}

}  // namespace pmukit::ibs::internal
