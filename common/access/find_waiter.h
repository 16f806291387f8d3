#ifndef PMUKIT_COMMON_ACCESS_FIND_WAITER_H_
#define PMUKIT_COMMON_ACCESS_FIND_WAITER_H_

#include <cstdint>

#include "pmukit/common/access/flow_graph.h"
#include "pmukit/common/access/waiter.h"

namespace pmukit::internal {

// For a clock's sample at this address in the function.
Waiter FindWaiter(const FlowGraph& graph, uint64_t address);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_FIND_WAITER_H_
