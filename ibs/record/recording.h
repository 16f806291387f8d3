#ifndef PMUKIT_IBS_RECORD_RECORDING_H_
#define PMUKIT_IBS_RECORD_RECORDING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/ibs/config.h"

namespace pmukit::ibs {

// What to record.
struct Recording {
  Request request = {};  // Its period is not used.
  // Without one, it is the usual period, or as much longer as the kernel's limit demands.
  std::optional<uint64_t> period = {};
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

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_RECORDING_H_
