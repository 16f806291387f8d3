#ifndef PMUKIT_COMMON_IO_USER_ACCESS_H_
#define PMUKIT_COMMON_IO_USER_ACCESS_H_

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

// What other users than this process's may read.
namespace pmukit::internal {

// Stands for a user who is not known, and who so owns nothing and is in no group.
inline constexpr uid_t kAnyUser = static_cast<uid_t>(-1);

// A regular file, and what was learnt on the way to it.
struct ReachedFile {
  Descriptor file;              // It is open for reading.
  std::filesystem::path path;   // It is absolute, and has no link.
  std::set<uid_t> owners = {};  // Of the file, and of each link that led to it.
  // Whether each of the users may enter every folder on the way, and read the file.
  bool is_open_to_users = true;
};

// Follows `path` one name at a time, so that what it judges is what it opens, whoever renames
// things meanwhile. It goes by modes, access control lists and this machine's groups. The code of a
// failure is kNotFound if no regular file is there.
absl::StatusOr<ReachedFile> Reach(const std::string& path, const std::set<uid_t>& users = {});

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_USER_ACCESS_H_
