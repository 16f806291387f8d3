#include "pmukit/ibs/record/capabilities.h"

#include <endian.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>

#include <fstream>
#include <string_view>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kAll = UINT64_MAX;

uint64_t Joined(uint32_t low, uint32_t high) {
  return le32toh(low) | uint64_t{le32toh(high)} << 32;
}

}  // namespace

bool IsScript(const std::string& path) {
  std::ifstream file(path);
  return file.get() == '#' && file.get() == '!';
}

std::optional<Grant> GrantOf(const std::string& path) {
  struct statvfs mount = {};
  if (statvfs(path.c_str(), &mount) != 0 || (mount.f_flag & ST_NOSUID) != 0 || IsScript(path))
    return std::nullopt;
  // A longer attribute does not fit, and is meant for the root of some user namespace.
  vfs_cap_data stored = {};
  if (getxattr(path.c_str(), "security.capability", &stored, sizeof stored) > 0) {
    return Grant{.permitted = Joined(stored.data[0].permitted, stored.data[1].permitted),
                 .inheritable = Joined(stored.data[0].inheritable, stored.data[1].inheritable),
                 .is_effective = (le32toh(stored.magic_etc) & VFS_CAP_FLAGS_EFFECTIVE) != 0};
  }
  struct stat file = {};
  if (stat(path.c_str(), &file) == 0 && (file.st_mode & S_ISUID) != 0 && file.st_uid == 0)
    return Grant{.permitted = kAll, .inheritable = kAll, .is_effective = true};
  return std::nullopt;
}

uint64_t CapabilitiesAfterExec(std::map<std::string, std::string> status,
                               const std::optional<Grant>& grant) {
  const auto set = [&](const char* name, uint64_t otherwise) {
    uint64_t bits = 0;
    return absl::SimpleHexAtoi(status[name], &bits) ? bits : otherwise;
  };
  const uint64_t own = set("CapEff", 0);
  const std::vector<std::string_view> users =
      absl::StrSplit(status["Uid"], absl::ByAnyChar(" \t"), absl::SkipEmpty());
  const bool is_root = users.size() > 1 ? users[1] == "0" : own != 0;
  // Others pass on only their ambient set, and lose even that to a file that has its own.
  if (!grant) return is_root ? own : set("CapAmb", own);
  uint64_t granted =
      (grant->permitted & set("CapBnd", kAll)) | (grant->inheritable & set("CapInh", 0));
  if (!grant->is_effective) granted = 0;
  if (status["NoNewPrivs"] == "1") granted &= set("CapPrm", own);
  return is_root ? own | granted : granted;
}

}  // namespace pmukit::ibs::internal
