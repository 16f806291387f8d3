#include "pmukit/ibs/symbols/file_search.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::ElfFile;
using pmukit::internal::PlainText;

// Old captures pad a build id to 20 bytes with zeros.
bool SameBuild(std::string_view recorded, std::string_view found) {
  return !found.empty() && recorded.starts_with(found.substr(0, 40)) &&
         recorded.find_first_not_of('0', found.size()) == std::string_view::npos;
}

// Empty for an id that is too short.
std::string ByBuildId(std::string_view folder, std::string_view id, std::string_view ending = "") {
  if (id.size() < 4) return "";
  return absl::StrCat(folder, "/.build-id/", id.substr(0, 2), "/", id.substr(2), ending);
}

// With its last slash.
std::string FolderOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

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
  return binary.path.starts_with('/') ? root_ + binary.path : "";
}

absl::StatusOr<FoundFile> FileSearch::FindFile(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  const std::string& id = binary.build_id;
  const auto fits = [&](const ElfFile& file) {
    return id.empty() || SameBuild(id, file.build_id());
  };
  absl::Status cause = absl::NotFoundError("it was not found");
  const std::string own_path = OwnPathOf(binary);
  for (const std::string& path : {own_path, ByBuildId(cache_, id, "/elf"),
                                  ByBuildId(cache_, id, "/vdso"), ByBuildId(cache_, id)}) {
    absl::StatusOr<FoundFile> file = OpenElf(path);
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

absl::StatusOr<FoundFile> FileSearch::FindDebugFile(const Binary& binary, const ElfFile& file) {
  if (file.has_dwarf()) return FoundFile();
  const std::string id = file.build_id();
  const auto [link, checksum] = file.debug_link();
  const std::string folder = FolderOf(binary.path);
  const std::string debug_root = root_ + "/usr/lib/debug";
  std::vector<std::string> paths = {ByBuildId(debug_root, id, ".debug"),
                                    ByBuildId(cache_, id, "/debug"), ByBuildId(cache_, id, "/elf")};
  if (!link.empty()) {
    paths.insert(paths.end(),
                 {absl::StrCat(root_, folder, link), absl::StrCat(root_, folder, ".debug/", link),
                  absl::StrCat(debug_root, folder, link)});
  }
  // One with DWARF is best, and one with symbols is better than none. perf's cache mostly holds the
  // file itself, which has nothing to add.
  absl::StatusOr<FoundFile> best = FoundFile();
  for (const std::string& path : paths) {
    absl::StatusOr<FoundFile> debug = OpenElf(path);
    if (absl::IsNotFound(debug.status())) continue;
    if (debug.ok()) {
      const ElfFile& elf = *debug->elf;
      if (!elf.has_dwarf() && (!elf.FindSection(".symtab") || file.FindSection(".symtab")))
        continue;
      if (id.empty() ? elf.Checksum() != checksum : elf.build_id() != id) {
        debug = absl::NotFoundError("it is of another build");
      }
    }
    if (debug.ok() && debug->elf->has_dwarf()) return debug;
    if (best.ok() && best->elf) continue;
    best = debug.ok() ? std::move(debug)
                      : absl::NotFoundError(absl::StrCat(
                            PlainText(path), " is not used: ", debug.status().message()));
  }
  return best;
}

absl::StatusOr<std::string> FileSearch::FindJitMap(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  const std::string beside =
      FolderOf(binary.capture) + binary.path.substr(binary.path.rfind('/') + 1);
  absl::Status cause = absl::NotFoundError("it was not found");
  for (const std::string& path : {beside, root_ + binary.path}) {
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

std::optional<NameFault> FileSearch::DoubtAbout(const MappedBinary& mapped) const {
  const Binary& binary = mapped.binary;
  // Copies under another root have their own inodes and times.
  if (!binary.build_id.empty() || root_.find_first_not_of('/') != std::string::npos) return {};
  if (!binary.host.empty() && binary.host != HostName()) {
    return root_.empty() ? std::optional(NameFault::kOtherHost) : std::nullopt;
  }
  const std::optional<FileState> state = StateOf(binary.path);
  if (!state) return {};
  const uint32_t generation = mapped.inode_generation != 0 ? InodeGenerationOf(binary.path) : 0;
  const bool is_same_file = (mapped.inode == 0 || mapped.inode == state->inode) &&
                            (generation == 0 || generation == mapped.inode_generation);
  if (is_same_file && state->changed <= mapped.recorded_by) return {};
  // A new link, such as perf makes in its cache, looks like a copy that kept an older time.
  return is_same_file && state->written <= mapped.recorded_by ? NameFault::kMayHaveChanged
                                                              : NameFault::kChanged;
}

std::vector<std::string> FileSearch::found() const {
  const std::lock_guard lock(mutex_);
  return {found_.begin(), found_.end()};
}

}  // namespace pmukit::ibs::internal
