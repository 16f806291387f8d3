#ifndef PMUKIT_IBS_RECORD_PERF_COMMAND_H_
#define PMUKIT_IBS_RECORD_PERF_COMMAND_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/record/machine.h"
#include "pmukit/ibs/record/recording.h"

namespace pmukit::ibs {

struct PerfCommand {
  std::vector<std::string> words;  // From "perf".
  std::vector<std::string> notes;  // Where it differs from what was asked. Show these to the user.
  bool records_others = false;     // It takes the whole machine, though processes were asked for.
  bool software_clock = false;     // It has no IBS, by request or for lack of it.
};

// The `perf record` that suits this CPU and kernel. On a machine without IBS it takes a software
// clock, unless IBS was asked for. It fails, with the cause and the remedy, if none does. If
// `trial` is empty, no event is tried.
absl::StatusOr<PerfCommand> PerfCommandFor(Recording wanted, const Machine& machine,
                                           const PerfRunner& trial);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_PERF_COMMAND_H_
