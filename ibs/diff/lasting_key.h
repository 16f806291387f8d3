#ifndef PMUKIT_IBS_DIFF_LASTING_KEY_H_
#define PMUKIT_IBS_DIFF_LASTING_KEY_H_

#include <string>
#include <utility>
#include <vector>

#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

using LastingKey = std::vector<std::pair<std::string, std::string>>;

// A group's key, without what differs from run to run or from build to build: pids, folders, and
// the addresses at which binaries were loaded.
LastingKey LastingKeyOf(const Group& group, KeySet keys);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DIFF_LASTING_KEY_H_
