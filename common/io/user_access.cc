#include "pmukit/common/io/user_access.h"

#include <fcntl.h>
#include <grp.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

namespace pmukit::internal {
namespace {

namespace fs = std::filesystem;
using Entry = posix_acl_xattr_entry;

constexpr int kMostLinks = 40;  // As in Linux.

std::vector<gid_t> GroupsOf(uid_t user) {
  passwd entry = {};
  passwd* found = nullptr;
  std::vector<char> text(1 << 16);
  if (user == kAnyUser || getpwuid_r(user, &entry, text.data(), text.size(), &found) != 0 ||
      found == nullptr) {
    return {};
  }
  int count = NGROUPS_MAX;
  std::vector<gid_t> groups(count);
  groups.resize(std::max(0, getgrouplist(entry.pw_name, entry.pw_gid, groups.data(), &count)));
  return groups;
}

// A file without an access control list has the one that its mode amounts to.
std::vector<Entry> RightsTo(const fs::path& path, const struct stat& status) {
  constexpr size_t kHeader = sizeof(posix_acl_xattr_header);
  std::vector<char> bytes(XATTR_SIZE_MAX);
  const ssize_t size =
      lgetxattr(path.c_str(), "system.posix_acl_access", bytes.data(), bytes.size());
  if (std::cmp_greater(size, kHeader)) {
    std::vector<Entry> entries((size - kHeader) / sizeof(Entry));
    std::copy_n(&bytes[kHeader], entries.size() * sizeof(Entry),
                reinterpret_cast<char*>(entries.data()));
    return entries;
  }
  const auto bits = [&](int shift) { return static_cast<uint16_t>(status.st_mode >> shift & 7); };
  return {{ACL_USER_OBJ, bits(6), 0}, {ACL_GROUP_OBJ, bits(3), 0}, {ACL_OTHER, bits(0), 0}};
}

class User {
 public:
  explicit User(uid_t id) : id_(id), groups_(GroupsOf(id)) {}

  // The first class that the user is in decides, as acl(5) says. The entries come in that order.
  bool May(int right, const std::vector<Entry>& entries, const struct stat& status) const {
    const auto mask = std::ranges::find(entries, ACL_MASK, &Entry::e_tag);
    const bool passes_mask = mask == entries.end() || (mask->e_perm & right) != 0;
    bool is_in_a_group = false;
    for (const Entry& entry : entries) {
      const bool grants = (entry.e_perm & right) != 0;
      if (entry.e_tag == ACL_USER_OBJ && status.st_uid == id_) return grants;
      if (entry.e_tag == ACL_USER && entry.e_id == id_) return grants && passes_mask;
      if ((entry.e_tag == ACL_GROUP_OBJ && IsIn(status.st_gid)) ||
          (entry.e_tag == ACL_GROUP && IsIn(entry.e_id))) {
        if (grants) return passes_mask;
        is_in_a_group = true;
      }
      if (entry.e_tag == ACL_OTHER) return grants && !is_in_a_group;
    }
    return false;
  }

 private:
  bool IsIn(gid_t group) const { return std::ranges::count(groups_, group) != 0; }

  uid_t id_;
  std::vector<gid_t> groups_;
};

bool AllMay(const std::vector<User>& users, int right, const ReachedFile& reached) {
  if (users.empty()) return true;
  struct stat status = {};
  if (fstat(reached.file.number(), &status) != 0) return false;
  const std::vector<Entry> entries = RightsTo(reached.path, status);
  return std::ranges::all_of(users,
                             [&](const User& one) { return one.May(right, entries, status); });
}

absl::Status Failure(int cause) {
  return absl::ErrnoToStatus(cause == ENOTDIR ? ENOENT : cause, "it cannot be read");
}

}  // namespace

absl::StatusOr<ReachedFile> Reach(const std::string& path, const std::set<uid_t>& users) {
  // Root may read anything, and the kernel itself judges this process.
  std::vector<User> others;
  for (const uid_t user : users) {
    if (user != 0 && user != geteuid()) others.emplace_back(user);
  }
  std::error_code ignored;
  const fs::path whole = fs::absolute(path, ignored);
  std::deque<fs::path> names(whole.begin(), whole.end());  // The first is "/".
  ReachedFile reached;
  for (int links = 0; !names.empty();) {
    const fs::path name = std::move(names.front());
    names.pop_front();
    if (name.empty()) continue;
    if (name != "/") reached.is_open_to_users &= AllMay(others, ACL_EXECUTE, reached);
    const int folder = reached.file.number();
    Descriptor next(openat(folder, name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    struct stat status = {};
    if (!next.is_open() || fstat(next.number(), &status) != 0) return Failure(errno);
    if (S_ISLNK(status.st_mode)) {
      std::string text(PATH_MAX, '\0');
      const ssize_t size = readlinkat(next.number(), "", text.data(), text.size());
      if (size < 0 || ++links > kMostLinks) return Failure(size < 0 ? errno : ELOOP);
      const fs::path target = text.substr(0, size);
      names.insert(names.begin(), target.begin(), target.end());
      reached.owners.insert(status.st_uid);
      continue;
    }
    reached.path = (reached.path / name).lexically_normal();
    if (!names.empty() || !S_ISREG(status.st_mode)) {
      reached.file = std::move(next);
      continue;
    }
    next = Descriptor(openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    if (!next.is_open() || fstat(next.number(), &status) != 0) return Failure(errno);
    if (!S_ISREG(status.st_mode)) break;
    reached.file = std::move(next);
    reached.owners.insert(status.st_uid);
    reached.is_open_to_users &= AllMay(others, ACL_READ, reached);
    return reached;
  }
  return Failure(ENOENT);
}

}  // namespace pmukit::internal
