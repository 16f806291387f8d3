#include "pmukit/tools/ibs/capture_file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/heap/log_path.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {
namespace {

namespace fs = std::filesystem;
using ibs::internal::heap::LogPathOf;

bool IsThere(const std::string& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

// All that is under `path`, and then that itself. It follows no link.
std::vector<fs::path> TreeOf(const std::string& path) {
  std::vector<fs::path> tree;
  std::error_code failure;
  const fs::file_status status = fs::symlink_status(path, failure);
  if (fs::is_directory(status)) {
    for (fs::recursive_directory_iterator one(path, failure);
         one != fs::recursive_directory_iterator(); one.increment(failure)) {
      tree.push_back(one->path());
    }
  }
  if (fs::exists(status)) tree.emplace_back(path);
  return tree;
}

std::optional<uint32_t> IdIn(const char* variable) {
  const char* const text = std::getenv(variable);
  uint32_t id = 0;
  return text != nullptr && absl::SimpleAtoi(text, &id) ? std::optional(id) : std::nullopt;
}

}  // namespace

absl::Status Move(const std::string& from, const std::string& to) {
  std::error_code failure;
  if (IsThere(from)) fs::rename(from, to, failure);
  if (std::error_code ignored; !failure && fs::is_regular_file(LogPathOf(from), ignored))
    fs::rename(LogPathOf(from), LogPathOf(to), failure);
  return absl::ErrnoToStatus(failure.value(), from);
}

absl::StatusOr<std::optional<std::string>> MoveAside(const std::string& path) {
  std::error_code failure;
  const bool has_capture = IsThere(path);
  const bool is_directory_capture =
      fs::is_regular_file(path + "/data", failure) && ibs::perfdata::Reader::Open(path).ok();
  if (has_capture && !fs::is_regular_file(path, failure) && !is_directory_capture) {
    return WrongUsage(
        absl::StrCat("-o: ", path, " is there, and is no ordinary file or directory capture"));
  }
  std::string free = path + ".old";
  for (int i = 2; IsThere(free) || IsThere(LogPathOf(free)); ++i)
    free = absl::StrCat(path, ".old.", i);
  PMUKIT_RETURN_IF_ERROR(Move(path, free));
  return has_capture ? std::optional(free) : std::nullopt;
}

void RemoveIfEmpty(const std::string& path) {
  std::error_code ignored;
  const auto is_empty = [&](const fs::path& one) {
    return fs::is_directory(one, ignored) || fs::file_size(one, ignored) == 0;
  };
  if (!std::ranges::all_of(TreeOf(path), is_empty)) return;
  fs::remove_all(path, ignored);
  if (fs::is_regular_file(LogPathOf(path), ignored)) fs::remove(LogPathOf(path), ignored);
}

absl::Status GiveToSudoUser(const std::string& path) {
  constexpr gid_t kSameGroup = -1;
  const std::optional<uint32_t> user = IdIn("SUDO_UID");
  if (geteuid() != 0 || !user) return absl::OkStatus();
  std::vector<fs::path> all = TreeOf(path);
  if (std::error_code ignored; fs::is_regular_file(LogPathOf(path), ignored))
    all.emplace_back(LogPathOf(path));
  for (const fs::path& one : all) {
    if (lchown(one.c_str(), *user, IdIn("SUDO_GID").value_or(kSameGroup)) != 0)
      return absl::ErrnoToStatus(errno, one.native());
  }
  return absl::OkStatus();
}

}  // namespace pmukit::cli
