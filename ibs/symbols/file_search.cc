#include "pmukit/ibs/symbols/file_search.h"

#include <sys/stat.h>
#include <sys/utsname.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <system_error>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {
namespace {

namespace fs = std::filesystem;
using pmukit::internal::ElfFile;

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

bool IsRunningKernel(const std::string& build_id) {
  std::ifstream file("/sys/kernel/notes", std::ios::binary);
  const std::string notes(std::istreambuf_iterator<char>(file), {});
  return !build_id.empty() && absl::StrContains(absl::BytesToHexString(notes), build_id);
}

}  // namespace

std::string IdentityOf(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return path;
  return absl::StrCat(status.st_dev, ":", status.st_ino, ":", status.st_size, ":",
                      status.st_mtim.tv_sec, ":", status.st_mtim.tv_nsec);
}

// A capture can name anything, such as a pipe that would never end.
bool FileSearch::IsRegular(const std::string& path) {
  if (std::error_code ignored; path.empty() || !fs::is_regular_file(path, ignored)) return false;
  const std::lock_guard lock(mutex_);
  found_.insert(path);
  return true;
}

FoundFile FileSearch::OpenElf(const std::string& path) {
  std::unique_ptr<ElfFile> elf = IsRegular(path) ? ElfFile::Open(path) : nullptr;
  if (!elf) return {};
  // A stripped copy has the same id, but not the same size.
  const std::string id = elf->build_id();
  std::string identity = id.empty() ? IdentityOf(path) : absl::StrCat(id, "/", elf->bytes().size());
  return {std::move(elf), std::move(identity)};
}

absl::StatusOr<FoundFile> FileSearch::FindFile(const Binary& binary) {
  std::string cause = "it was not found; give its machine's files with --symfs";
  const std::string& id = binary.build_id;
  for (const std::string& path :
       {binary.path.starts_with('/') ? root_ + binary.path : "", ByBuildId(cache_, id, "/elf"),
        ByBuildId(cache_, id, "/vdso"), ByBuildId(cache_, id)}) {
    FoundFile file = OpenElf(path);
    if (!file.elf) continue;
    if (id.empty() || SameBuild(id, file.elf->build_id())) return file;
    cause = "its build id differs from the recorded one, " + id;
  }
  return absl::NotFoundError(cause);
}

FoundFile FileSearch::FindDebugFile(const Binary& binary, const ElfFile& file) {
  const std::string id = file.build_id();
  const auto [link, checksum] = file.debug_link();
  const std::string folder = fs::path(binary.path).parent_path();
  const std::string debug_root = root_ + "/usr/lib/debug";
  std::vector<std::string> paths = {ByBuildId(debug_root, id, ".debug"),
                                    ByBuildId(cache_, id, "/debug"), ByBuildId(cache_, id, "/elf")};
  if (!link.empty()) {
    paths.insert(paths.end(), {absl::StrCat(root_, folder, "/", link),
                               absl::StrCat(root_, folder, "/.debug/", link),
                               absl::StrCat(debug_root, folder, "/", link)});
  }
  for (const std::string& path : paths) {
    FoundFile debug = OpenElf(path);
    // perf's cache mostly holds the file itself, which has nothing to add.
    if (!debug.elf || debug.elf->bytes().size() == file.bytes().size()) continue;
    if (id.empty() ? debug.elf->Checksum() == checksum : debug.elf->build_id() == id) return debug;
  }
  return {};
}

absl::StatusOr<std::string> FileSearch::FindJitMap(const Binary& binary) {
  const std::string beside =
      fs::path(binary.capture).parent_path() / fs::path(binary.path).filename();
  for (const std::string& path : {beside, root_ + binary.path}) {
    if (IsRegular(path)) return path;
  }
  return absl::NotFoundError("it was not found");
}

std::vector<std::string> FileSearch::FindKallsyms(const Binary& binary) {
  std::vector<std::string> paths;
  if (const std::string copy = ByBuildId(cache_, binary.build_id, "/kallsyms"); IsRegular(copy)) {
    paths.push_back(copy);
  }
  if (IsRunningKernel(binary.build_id)) paths.emplace_back("/proc/kallsyms");
  // The kernel takes long to print its list, but the copy's modules may be those of an older boot.
  if (binary.kind == Binary::Kind::kModule) std::ranges::reverse(paths);
  return paths;
}

bool FileSearch::MayBeAnotherHosts(const Binary& binary) const {
  utsname machine = {};
  uname(&machine);
  return !binary.host.empty() && binary.host != machine.nodename && root_.empty();
}

std::vector<std::string> FileSearch::found() const {
  const std::lock_guard lock(mutex_);
  return {found_.begin(), found_.end()};
}

}  // namespace pmukit::ibs::internal
