#ifndef PMUKIT_IBS_RECORD_PERF_COMMAND_H_
#define PMUKIT_IBS_RECORD_PERF_COMMAND_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/record/machine.h"

namespace pmukit::ibs {

// What to record.
struct Recording {
  Request request = {};
  // A software clock in place of IBS. The request's period is then in nanoseconds, and it may have
  // no option of IBS.
  bool software_clock = false;
  std::string call_graph =
      {};  // As for perf's --call-graph, such as "fp". Empty for no call chains.
  // With no command and no process, it is the whole machine.
  std::vector<std::string> command = {};
  std::vector<uint64_t> pids = {};
  bool whole_machine = false;
  std::string output = "perf.data";
};

struct PerfCommand {
  std::vector<std::string> words;  // From "perf".
  std::vector<std::string> notes;  // Where it differs from what was asked. Show these to the user.
};

// The `perf record` that suits this CPU and kernel. It fails, with the cause and the remedy, if
// none does.
absl::StatusOr<PerfCommand> PerfCommandFor(const Recording& recording, const Machine& machine);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_PERF_COMMAND_H_
