#ifndef PMUKIT_IBS_RECORD_REACH_H_
#define PMUKIT_IBS_RECORD_REACH_H_

#include <optional>
#include <string>

#include "pmukit/ibs/record/machine.h"
#include "pmukit/ibs/record/recording.h"

namespace pmukit::ibs::internal {

struct Reach {
  // What was wanted, or else only its user code, or else the whole machine. There is none if all
  // are refused.
  std::optional<Recording> possible = {};
  std::string complaint = {};  // perf's, about what was wanted.
};

// Tries the event through perf. If `trial` is empty, the rules decide instead.
Reach ReachOf(const Recording& wanted, const Machine& machine, const PerfRunner& trial);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECORD_REACH_H_
