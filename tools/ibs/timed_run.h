#ifndef PMUKIT_TOOLS_IBS_TIMED_RUN_H_
#define PMUKIT_TOOLS_IBS_TIMED_RUN_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/scratch_file.h"
#include "pmukit/ibs/race/race.h"

namespace pmukit::cli {

// perf's words, from its path, to record the process with this pid into descriptor 3 while `cat`
// runs.
using PerfWords = std::function<absl::StatusOr<std::vector<std::string>>(int pid)>;

struct RecordedRun {
  ibs::internal::TimedRun times;
  absl::StatusOr<internal::ScratchFile> capture;  // Or why there is none.
};

// Runs a shell's command with no input. perf joins it before the clock starts, so the times are the
// command's alone. It fails if the command does, with the end of its messages.
absl::StatusOr<RecordedRun> TimeCommand(const std::string& command, const PerfWords& perf_words);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_TIMED_RUN_H_
