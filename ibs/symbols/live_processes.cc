#include "pmukit/ibs/symbols/live_processes.h"

#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs::internal {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

int64_t Now(clockid_t clock) {
  timespec time = {};
  clock_gettime(clock, &time);
  return (time.tv_sec * kSecond) + time.tv_nsec;
}

bool HadStarted(const std::string& folder, int64_t time) {
  constexpr size_t kStartTime = 20;  // Among the fields from the end of its name.
  std::string line;
  std::getline(std::ifstream(folder + "/stat"), line, '\0');
  const std::vector<std::string> fields = absl::StrSplit(line.substr(line.rfind(')') + 1), ' ');
  int64_t ticks = 0;
  return fields.size() > kStartTime && absl::SimpleAtoi(fields[kStartTime], &ticks) &&
         Now(CLOCK_REALTIME) - Now(CLOCK_BOOTTIME) + (ticks * (kSecond / sysconf(_SC_CLK_TCK))) <=
             time;
}

}  // namespace

std::string_view WithoutDeletedMark(std::string_view path) {
  return absl::StripSuffix(path, " (deleted)");
}

void LiveProcesses::ReadMaps(const std::string& folder, ByPath& by_path) {
  std::ifstream maps(folder + "/maps");
  uint64_t last_inode = 0;
  for (std::string line; std::getline(maps, line);) {
    uint64_t start = 0;
    uint64_t end = 0;
    unsigned major_number = 0;
    unsigned minor_number = 0;
    uint64_t inode = 0;
    int path = 0;
    if (std::sscanf(line.c_str(), "%" SCNx64 "-%" SCNx64 " %*s %*x %x:%x %" SCNu64 " %n", &start,
                    &end, &major_number, &minor_number, &inode, &path) != 5 ||
        std::exchange(last_inode, inode) == inode || inode == 0) {
      continue;
    }
    by_path[std::string(WithoutDeletedMark(std::string_view(line).substr(path)))].push_back(
        {folder, absl::StrCat(absl::Hex(start), "-", absl::Hex(end)),
         makedev(major_number, minor_number), inode});
  }
}

std::shared_ptr<const LiveProcesses::ByPath> LiveProcesses::MapsOf(std::optional<int32_t> pid) {
  return maps_.Get(pid, [&] {
    auto by_path = std::make_shared<ByPath>();
    for (const std::string& folder :
         pid ? std::vector{absl::StrCat("/proc/", *pid)} : PathsIn("/proc")) {
      if (folder.find_first_not_of("0123456789", sizeof "/proc") == std::string::npos)
        ReadMaps(folder, *by_path);
    }
    return by_path;
  });
}

// Only root may follow the first of these.
std::optional<std::string> LiveProcesses::PathTo(const Entry& entry, std::string_view own_path) {
  std::string mapped = absl::StrCat(entry.folder, "/map_files/", entry.range);
  if (StateOf(mapped)) return mapped;
  std::vector<std::string> paths = PathsIn(entry.folder + "/fd");
  paths.insert(paths.begin(),
               {absl::StrCat(entry.folder, "/root", own_path), entry.folder + "/exe"});
  const auto found = std::ranges::find_if(paths, [&](const std::string& path) {
    std::error_code is_no_link;
    const std::string target = std::filesystem::read_symlink(path, is_no_link);
    const std::optional<FileState> state =
        is_no_link || WithoutDeletedMark(target) == own_path ? StateOf(path) : std::nullopt;
    return state && state->inode == entry.inode;
  });
  return found != paths.end() ? std::optional(*found) : std::nullopt;
}

std::vector<LiveProcesses::File> LiveProcesses::FilesAt(const MappedBinary& mapped, Among among) {
  const std::shared_ptr<const ByPath> by_path =
      MapsOf(among == Among::kAll ? std::nullopt : std::optional(mapped.first_pid));
  const std::string_view own_path = WithoutDeletedMark(mapped.binary.path);
  const auto entries = by_path->find(own_path);
  if (entries == by_path->end()) return {};
  std::vector<File> files;
  std::set<std::pair<uint64_t, uint64_t>> seen;
  for (const Entry& entry : entries->second) {
    if (seen.contains({entry.device, entry.inode})) continue;
    const std::optional<std::string> path = PathTo(entry, own_path);
    if (!path) continue;
    // Some kernels record the disk under an overlay, but show the overlay here.
    const bool is_same_device =
        entry.device == mapped.device || (major(entry.device) == 0 && major(mapped.device) != 0 &&
                                          IsOnOverlay(entry.folder + "/root"));
    // A later file may have the number of one that has gone.
    const bool is_mapped_inode = is_same_device && entry.inode == mapped.inode &&
                                 HadStarted(entry.folder, mapped.recorded_by);
    if (is_mapped_inode || entry.inode != mapped.inode) seen.insert({entry.device, entry.inode});
    files.push_back({*path, entry.folder + "/root", is_mapped_inode});
  }
  return files;
}

std::optional<LiveProcesses::Process> LiveProcesses::Find(std::string_view pid,
                                                          int64_t started_by) {
  const std::string folder = absl::StrCat("/proc/", pid);
  if (!HadStarted(folder, started_by)) return std::nullopt;
  Process process = {folder + "/root", std::string(pid)};
  std::ifstream status(folder + "/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("NSpid:")) process.own_pid = line.substr(line.rfind('\t') + 1);
  }
  return process;
}

}  // namespace pmukit::ibs::internal
