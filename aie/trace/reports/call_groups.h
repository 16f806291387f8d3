#ifndef PMUKIT_AIE_TRACE_REPORTS_CALL_GROUPS_H_
#define PMUKIT_AIE_TRACE_REPORTS_CALL_GROUPS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "pmukit/aie/trace/reports/summary.h"

namespace pmukit::aie::trace::internal {

// Sorts calls into groups of like length, in memory that does not grow with their number.
class CallGrouper {
 public:
  void Add(const CallGroup& calls);  // All of one length.

  // The shortest first. A group ends where no call has a length for over an eighth, and its longest
  // call is at most about half as long again as its shortest.
  std::vector<CallGroup> Groups() const;

 private:
  // By length. Each spans at most a 32nd of it.
  std::vector<std::pair<uint32_t, CallGroup>> bins_;
};

void Merge(const CallGroup& more, CallGroup& group);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_CALL_GROUPS_H_
