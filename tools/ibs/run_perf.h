#ifndef PMUKIT_TOOLS_IBS_RUN_PERF_H_
#define PMUKIT_TOOLS_IBS_RUN_PERF_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/tools/cli/child.h"

namespace pmukit::cli {

// Runs a `perf record` whose `words` end with `command`, which may be empty. A hang-up or a quit
// from the terminal then ends it with a whole capture.
absl::StatusOr<EndedChild> RunPerf(const std::string& path, std::vector<std::string> words,
                                   const std::vector<std::string>& command);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_RUN_PERF_H_
