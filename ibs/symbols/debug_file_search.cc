// FileSearch's search for a binary's debug file, and for the files that its DWARF refers to.

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/symbols/file_paths.h"
#include "pmukit/ibs/symbols/file_search.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::ElfFile;
using pmukit::internal::PlainText;

constexpr char kDebugFolder[] = "/usr/lib/debug";

}  // namespace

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

}  // namespace pmukit::ibs::internal
