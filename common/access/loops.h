#ifndef PMUKIT_COMMON_ACCESS_LOOPS_H_
#define PMUKIT_COMMON_ACCESS_LOOPS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/access/flow_graph.h"

namespace pmukit::internal {

// Some blocks of one function, from whose ends a way leads back to the first.
struct Loop {
  bool Has(uint32_t block) const { return blocks[block]; }

  uint32_t head = 0;
  std::vector<bool> blocks = {};
  uint32_t block_count = 0;
  uint32_t exits = 0;
  uint32_t last_test = 0;  // The instruction that ends the last block with an exit.
};

// The loops of a function, the smallest first. It gives none for a function with thousands.
std::vector<Loop> FindLoops(const FlowGraph& graph);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_LOOPS_H_
