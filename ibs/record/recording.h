#ifndef PMUKIT_IBS_RECORD_RECORDING_H_
#define PMUKIT_IBS_RECORD_RECORDING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/record/machine.h"

namespace pmukit::ibs {

// What to record.
struct Recording {
  Request request = {};  // Its period is not used.
  // Without one, it is the usual period, or as much longer as the kernel's limit demands.
  std::optional<uint64_t> period = {};
  // The op PMU counts ops where the kernel lets it, which samples accesses evenly, and a software
  // clock beside it tells the time. With this it counts cycles, and is alone.
  bool count_cycles = false;
  // A machine that has no IBS is refused, even if the request has no option of IBS.
  bool needs_ibs = false;
  // A software clock in place of IBS. The period is then in nanoseconds, and the request may have
  // no option of IBS.
  bool software_clock = false;
  // As for perf's --call-graph, such as "fp". Empty for no call chains.
  std::string call_graph = {};
  std::vector<std::string> perf_options = {};  // Further words for `perf record`.
  // With no command and no process, it is the whole machine.
  std::vector<std::string> command = {};
  std::vector<uint64_t> pids = {};
  bool whole_machine = false;
  std::string output = "perf.data";
};

namespace internal {

// Whether anything in it makes sense only with IBS.
bool AsksForIbs(const Recording& recording);

// If the kernel's limit has lengthened the usual period, or may throttle the one that was given.
std::optional<std::string> NoteOnPeriod(const Recording& recording, const Machine& machine);

// The start of perf's line: the events, their periods, and what each sample holds. It refuses
// options that the CPU or the kernel lacks.
absl::StatusOr<std::vector<std::string>> EventWords(const Recording& recording,
                                                    const Machine& machine);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_RECORDING_H_
