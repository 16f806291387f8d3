#ifndef PMUKIT_IBS_DIFF_GROUP_NAMES_H_
#define PMUKIT_IBS_DIFF_GROUP_NAMES_H_

#include <map>
#include <string>
#include <string_view>

#include "pmukit/ibs/diff/comparability.h"
#include "pmukit/ibs/profile/key_table.h"

namespace pmukit::ibs::internal {

// The names by which groups are matched between runs. A file goes by the shortest ending of its
// path that no two files of any run share, so it matches across folders, and not its namesakes.
class GroupNames {
 public:
  explicit GroupNames(const Sides& sides);

  // The group must be of one of those runs.
  LastingKey Of(const Subject& group) const;

 private:
  KeySet keys_;
  std::map<Key, std::map<std::string_view, std::string>> endings_;  // Of each file's path.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DIFF_GROUP_NAMES_H_
