#include "pmukit/ibs/symbols/file_search.h"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::ElfFile;
using pmukit::internal::PlainText;

constexpr char kDebugFolder[] = "/usr/lib/debug";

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

std::string InDebuginfodCache(std::string_view cache, std::string_view id, std::string_view kind) {
  return cache.empty() || id.empty() ? "" : absl::StrCat(cache, "/", id, "/", kind);
}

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

bool IsDeleted(const Binary& binary) { return binary.path != WithoutDeletedMark(binary.path); }

bool IsOfOtherHost(const Binary& binary) {
  return !binary.host.empty() && binary.host != HostName();
}

absl::Status Replaced() { return absl::OutOfRangeError("another file has taken its place"); }

std::string FileNameOf(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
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
  return binary.path.starts_with('/') ? absl::StrCat(root_, WithoutDeletedMark(binary.path)) : "";
}

absl::StatusOr<FoundFile> FileSearch::FindFile(const MappedBinary& mapped) {
  absl::StatusOr<FoundFile> file = Replaced();
  if (!HasIdOfOtherFile(mapped)) {
    file = FindByPathOrId(mapped);
  } else if (has_other_root()) {
    file = OpenElf(OwnPathOf(mapped.binary));
  }
  if (file.ok() && !file->path.empty()) file->doubt = DoubtAbout(mapped);
  if (file.ok() && file->doubt == NameFault::kChanged) file = Replaced();
  // The inode counts for more than the path of a deleted file, or an id that may be another's.
  const Binary& binary = mapped.binary;
  const bool is_sure = binary.build_id.empty() ? !IsDeleted(binary) : mapped.inode == 0;
  if (file.ok() && is_sure) return file;
  if (std::optional<FoundFile> live = FindInProcesses(mapped)) return *std::move(live);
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

std::optional<FoundFile> FileSearch::FindInProcesses(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  const bool goes_by_inode = mapped.inode != 0;
  if (!binary.path.starts_with('/') ||
      (goes_by_inode ? IsOfOtherHost(binary) : binary.build_id.empty())) {
    return std::nullopt;
  }
  for (const LiveProcesses::File& live : processes_.FilesAt(mapped)) {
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
        !IsOtherInode(path, *state, mapped.inode, mapped.inode_generation)) {
      if (absl::StatusOr<FoundFile> file = OpenElf(path); file.ok()) return *std::move(file);
    }
  }
  return std::nullopt;
}

// perf reads build ids by path when the recording ends. By then an upgrade may have replaced the
// file, or a container may have gone, which leaves the host's file of that path.
bool FileSearch::HasIdOfOtherFile(const MappedBinary& mapped) {
  const Binary& binary = mapped.binary;
  const std::optional<FileState> state =
      !binary.build_id.empty() && mapped.inode != 0 ? StateOf(binary.path) : std::nullopt;
  if (!state) return false;
  const absl::StatusOr<FoundFile> other = OpenElf(binary.path);
  if (!other.ok() || !SameBuild(binary.build_id, other->elf->build_id())) return false;
  if (state->device == mapped.device) {
    return mapped.recorded_from <= state->changed && state->changed <= mapped.recorded_by;
  }
  // What perf reads in a container it copies to its cache. To a file of the host, it makes a link.
  const std::optional<FileState> cached = StateOf(ByBuildId(cache_, binary.build_id, "/elf"));
  return cached && cached->identity == state->identity && !IsOnOverlay(binary.path);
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

std::vector<std::string> FileSearch::DebugPathsOf(const std::string& id, const std::string& root) {
  std::vector<std::string> paths;
  for (const std::string& folder : debug_folders_) {
    paths.insert(paths.end(),
                 {ByBuildId(folder, id, ".debug"), InDebuginfodCache(folder, id, "debuginfo")});
  }
  const auto [first, end] = FilesInDebugFolders().equal_range(id);
  for (auto one = first; one != end; ++one) paths.push_back(one->second);
  if (!root.empty()) paths.push_back(ByBuildId(root + kDebugFolder, id, ".debug"));
  paths.insert(paths.end(), {ByBuildId(root_ + kDebugFolder, id, ".debug"),
                             ByBuildId(cache_, id, "/debug"), ByBuildId(cache_, id, "/elf"),
                             InDebuginfodCache(debuginfod_cache_, id, "debuginfo")});
  return paths;
}

absl::StatusOr<FoundFile> FileSearch::FindDebugFile(const Binary& binary, const FoundFile& found) {
  const ElfFile& file = *found.elf;
  if (file.has_dwarf()) return FoundFile();
  const std::string id = file.build_id();
  const auto [link, checksum] = file.debug_link();
  const std::string folder = FolderOf(binary.path);
  std::vector<std::string> paths = DebugPathsOf(id, found.root);
  if (!link.empty()) {
    const std::string& root = found.root.empty() ? root_ : found.root;
    paths.insert(paths.end(),
                 {absl::StrCat(root, folder, link), absl::StrCat(root, folder, ".debug/", link),
                  absl::StrCat(root, kDebugFolder, folder, link)});
  }
  const std::string name = FileNameOf(WithoutDeletedMark(binary.path));
  for (const std::string& given : debug_folders_) {
    if (!link.empty()) {
      paths.insert(paths.end(),
                   {absl::StrCat(given, "/", link), absl::StrCat(given, folder, link)});
    }
    if (id.empty()) continue;
    for (const std::string_view ending : {".debug", ""}) {
      paths.push_back(absl::StrCat(given, folder, name, ending));
    }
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

class FileSearch::Parts final : public pmukit::internal::PartFinder {
 public:
  // `files` are the binary and its debug file, at all their paths.
  Parts(FileSearch& search, std::string process_root, std::vector<std::string> files)
      : search_(search), process_root_(std::move(process_root)), files_(std::move(files)) {}

  std::vector<std::string> SharedFiles(const std::string& name,
                                       const std::string& build_id) override {
    std::vector<std::string> paths = search_.DebugPathsOf(build_id, process_root_);
    AddPlacesOf(name, paths);
    // A relative name starts from the debug file itself, and not from a link to it.
    for (const std::string& file : files_) {
      std::error_code failure;
      const std::filesystem::path real = std::filesystem::canonical(file, failure);
      if (!failure && !name.starts_with('/')) paths.push_back(real.parent_path() / name);
    }
    // A copy in a cache has lost its place, but distributions keep those files in one folder.
    if (const size_t start = name.find(".dwz/"); start != std::string::npos) {
      AddPlacesOf(absl::StrCat(kDebugFolder, "/", name.substr(start)), paths);
    }
    return Existing(std::move(paths));
  }

  std::vector<std::string> SplitFiles(const std::string& name,
                                      const std::string& directory) override {
    std::vector<std::string> paths;
    AddPlacesOf(std::filesystem::path(directory) / name, paths);
    return Existing(std::move(paths));
  }

  std::vector<std::string> Packages() override {
    std::vector<std::string> paths;
    for (const std::string& file : files_) {
      paths.push_back(file + ".dwp");
      for (const std::string& folder : search_.debug_folders_)
        paths.push_back(absl::StrCat(folder, "/", FileNameOf(file), ".dwp"));
    }
    return Existing(std::move(paths));
  }

 private:
  // Where it was built, and then ever less of its path under each folder that it may have moved to.
  void AddPlacesOf(const std::string& path, std::vector<std::string>& paths) const {
    if (path.starts_with('/'))
      paths.insert(paths.end(), {search_.root_ + path, process_root_ + path, path});
    std::vector<std::string> folders = search_.debug_folders_;
    for (const std::string& file : files_) folders.push_back(FolderOf(file) + ".");
    if (!path.starts_with('/')) folders.emplace_back(".");
    for (size_t start = 0; start < path.size();
         start = std::min(path.find('/', start), path.size()) + 1) {
      for (const std::string& folder : folders)
        paths.push_back(absl::StrCat(folder, "/", path.substr(start)));
    }
  }

  std::vector<std::string> Existing(std::vector<std::string> paths) const {
    std::set<std::string> seen;
    std::erase_if(paths, [&](const std::string& path) {
      const std::optional<FileState> state = StateOf(path);
      return !state || !seen.insert(state->identity).second || !search_.IsRegular(path);
    });
    return paths;
  }

  FileSearch& search_;
  const std::string process_root_;
  const std::vector<std::string> files_;
};

std::unique_ptr<pmukit::internal::PartFinder> FileSearch::PartsOf(const Binary& binary,
                                                                  const FoundFile& file,
                                                                  const FoundFile& debug) {
  const std::string own_path = file.root.empty()
                                   ? OwnPathOf(binary)
                                   : absl::StrCat(file.root, WithoutDeletedMark(binary.path));
  std::vector<std::string> files = {debug.path, own_path};
  std::erase(files, "");
  return std::make_unique<Parts>(*this, file.root, std::move(files));
}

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

std::optional<NameFault> FileSearch::DoubtAbout(const MappedBinary& mapped) const {
  const Binary& binary = mapped.binary;
  // Copies under another root have their own inodes and times.
  if (!binary.build_id.empty() || has_other_root()) return {};
  // What has the path of a deleted file is a later one, though it may have that one's inode.
  if (IsDeleted(binary)) return NameFault::kChanged;
  if (IsOfOtherHost(binary)) {
    return root_.empty() ? std::optional(NameFault::kOtherHost) : std::nullopt;
  }
  const std::string path = OwnPathOf(binary);
  const std::optional<FileState> state = StateOf(path);
  if (!state) return {};
  const bool is_same_file = !IsOtherInode(path, *state, mapped.inode, mapped.inode_generation);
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
