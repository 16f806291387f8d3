#ifndef PMUKIT_IBS_RECORD_OWN_PROCESSES_H_
#define PMUKIT_IBS_RECORD_OWN_PROCESSES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/record/recording.h"

namespace pmukit::ibs {

// The part of a capture of the whole machine that a recording was meant for: its processes or its
// command, and all that they started.
struct OwnProcesses {
  // The words that make `ibs report` select them, such as {"--pid", "4100,4107"}.
  std::vector<std::string> selection;
  std::optional<uint64_t> samples = {};  // Unknown if they are selected only by name.
};

// Reads the recording's output. `perf_pid` is the process that was started to write it.
absl::StatusOr<OwnProcesses> FindOwnProcesses(const Recording& recording, int32_t perf_pid);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_OWN_PROCESSES_H_
