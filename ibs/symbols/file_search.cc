#include "pmukit/ibs/symbols/file_search.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/symbols/file_doubts.h"
#include "pmukit/ibs/symbols/file_paths.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::ElfFile;

// Linkers write 8, 16 or 20 bytes.
std::vector<std::string_view> UnpaddedFormsOf(std::string_view id) {
  std::vector<std::string_view> forms;
  for (const size_t digits : {16, 32, 40}) {
    if (digits <= id.size() && SameBuild(id, id.substr(0, digits)))
      forms.push_back(id.substr(0, digits));
  }
  return forms;
}

bool IsOnlyForDebugging(const ElfFile& file) {
  return std::ranges::any_of(file.Sections(), [](const ElfFile::Section& section) {
    return section.name == ".text" && section.header.sh_type == SHT_NOBITS;
  });
}

absl::Status Replaced() { return absl::OutOfRangeError("another file has taken its place"); }

}  // namespace

bool FileSearch::IsRegular(const std::string& path) {
  if (!StateOf(path)) return false;
  const std::lock_guard lock(mutex_);
  found_.insert(path);
  return true;
}

absl::StatusOr<FoundFile> FileSearch::OpenElf(const std::string& path) {
  IsRegular(path);
  PMUKIT_ASSIGN_OR_RETURN(std::unique_ptr<ElfFile> elf, ElfFile::Open(path));
  // A stripped copy has the same id, but not the same size.
  const std::string id = elf->build_id();
  std::string identity = id.empty() ? StateOf(path).value_or(FileState{path, 0, 0, 0}).identity
                                    : absl::StrCat(id, "/", elf->bytes().size());
  return FoundFile{std::move(elf), std::move(identity), path};
}

std::string FileSearch::OwnPathOf(const Binary& binary) const {
  return binary.path.starts_with('/') ? absl::StrCat(root_, WithoutDeletedMark(binary.path)) : "";
}

absl::StatusOr<FoundFile> FileSearch::FindFile(const MappedBinary& mapped) {
  absl::StatusOr<FoundFile> file = Replaced();
  if (!MayHaveIdOfOtherFile(mapped)) {
    file = FindByPathOrId(mapped);
  } else if (!root_.empty()) {
    file = OpenElf(OwnPathOf(mapped.binary));
  }
  // Copies under another root have their own inodes and times.
  if (file.ok() && !file->path.empty() && !has_other_root()) file->doubt = DoubtAbout(mapped);
  if (file.ok() && file->doubt == NameFault::kOtherHost && !root_.empty()) file->doubt.reset();
  if (file.ok() && file->doubt == NameFault::kChanged) file = Replaced();
  // The inode counts for more than the path of a deleted file, or an id that may be another's.
  const Binary& binary = mapped.binary;
  const bool is_sure = binary.build_id.empty() ? !IsDeleted(binary) : mapped.inode == 0;
  if (file.ok() && is_sure) return file;
  for (const auto among : {LiveProcesses::Among::kFirstToMapIt, LiveProcesses::Among::kAll}) {
    if (std::optional<FoundFile> live = FindInProcesses(mapped, among)) return *std::move(live);
  }
  if (file.ok()) return file;
  std::optional<FoundFile> old = FindOldLink(mapped);
  return old ? *std::move(old) : std::move(file);
}

absl::StatusOr<FoundFile> FileSearch::FindByPathOrId(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  const std::string& id = binary.build_id;
  const auto fits = [&](const ElfFile& file) {
    return id.empty() || SameBuild(id, file.build_id());
  };
  absl::Status cause = absl::NotFoundError("it was not found");
  const std::string own_path = OwnPathOf(binary);
  std::vector<std::string> paths = {own_path, ByBuildId(cache_, id, "/elf"),
                                    ByBuildId(cache_, id, "/vdso"), ByBuildId(cache_, id)};
  for (const std::string_view own_id : UnpaddedFormsOf(id)) {
    paths.push_back(InDebuginfodCache(debuginfod_cache_, own_id, "executable"));
    for (const std::string& folder : debug_folders_) {
      paths.insert(paths.end(),
                   {ByBuildId(folder, own_id), InDebuginfodCache(folder, own_id, "executable")});
    }
  }
  for (const auto& [own_id, path] : FilesInDebugFolders()) {
    if (SameBuild(id, own_id)) paths.push_back(path);
  }
  for (const std::string& path : paths) {
    absl::StatusOr<FoundFile> file = OpenElf(path);
    // A debug file may have its binary's name, but has none of its code.
    if (file.ok() && path != own_path && IsOnlyForDebugging(*file->elf)) continue;
    if (file.ok() && fits(*file->elf)) return file;
    if (file.ok()) cause = absl::AbortedError("its build id differs from the recorded one, " + id);
    if (!file.ok() && !absl::IsNotFound(file.status()) && path == own_path) cause = file.status();
  }
  if (binary.path != "[vdso]") return cause;
  if (auto own = ElfFile::FromBytes(OwnVdso());
      own.ok() && (id.empty() ? mapped.is_of_this_kernel : fits(**own))) {
    return FoundFile{*std::move(own), binary.path};
  }
  return absl::AbortedError("it is another kernel's, and perf's cache lacks it");
}

std::optional<FoundFile> FileSearch::FindInProcesses(const MappedBinary& mapped,
                                                     LiveProcesses::Among among) {
  const Binary& binary = mapped.binary;
  const bool goes_by_inode = mapped.inode != 0;
  if (!binary.path.starts_with('/') ||
      (goes_by_inode ? IsOfOtherHost(binary) : binary.build_id.empty())) {
    return std::nullopt;
  }
  for (const LiveProcesses::File& live : processes_.FilesAt(mapped, among)) {
    if (goes_by_inode && !live.is_mapped_inode) continue;
    absl::StatusOr<FoundFile> file = OpenElf(live.path);
    if (!file.ok()) continue;
    const std::optional<FileState> state = StateOf(live.path);
    if (goes_by_inode ? state && state->written <= mapped.recorded_by
                      : SameBuild(binary.build_id, file->elf->build_id())) {
      file->root = live.root;
      return *std::move(file);
    }
  }
  return std::nullopt;
}

// perf's cache has a link to each file that was ever recorded, which outlives an upgrade.
std::optional<FoundFile> FileSearch::FindOldLink(const MappedBinary& mapped) {
  if (mapped.inode == 0 || IsOfOtherHost(mapped.binary)) return std::nullopt;
  for (const std::string& build :
       PathsIn(absl::StrCat(cache_, WithoutDeletedMark(mapped.binary.path)))) {
    const std::string path = build + "/elf";
    const std::optional<FileState> state = StateOf(path);
    if (state && state->device == mapped.device && state->written <= mapped.recorded_by &&
        state->born < mapped.recorded_from &&
        !IsOtherInode(path, *state, {mapped.device, mapped.inode, mapped.inode_generation})) {
      if (absl::StatusOr<FoundFile> file = OpenElf(path); file.ok()) return *std::move(file);
    }
  }
  return std::nullopt;
}

const std::multimap<std::string, std::string>& FileSearch::FilesInDebugFolders() {
  std::call_once(listed_, [&] {
    for (const std::string& folder : debug_folders_) {
      for (const std::string& path : PathsIn(folder)) {
        const absl::StatusOr<std::unique_ptr<ElfFile>> file = ElfFile::Open(path);
        if (std::string id = file.ok() ? (*file)->build_id() : ""; !id.empty())
          in_debug_folders_.emplace(std::move(id), path);
      }
    }
  });
  return in_debug_folders_;
}

std::vector<std::string> FileSearch::found() const {
  const std::lock_guard lock(mutex_);
  return {found_.begin(), found_.end()};
}

}  // namespace pmukit::ibs::internal
