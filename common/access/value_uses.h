#ifndef PMUKIT_COMMON_ACCESS_VALUE_USES_H_
#define PMUKIT_COMMON_ACCESS_VALUE_USES_H_

#include <cstdint>
#include <vector>

#include "pmukit/common/access/member_path.h"
#include "pmukit/common/access/value_flow.h"

namespace pmukit::internal {

// What a function does with each of its values.
class ValueUses {
 public:
  // Both must outlive it.
  ValueUses(const FlowGraph& graph, ValueFlow& flow);

  // By root: whether it may be the pointer in some address, so that its type matters.
  const std::vector<bool>& in_addresses() const { return in_addresses_; }
  void MarkInAddress(uint32_t first);
  // Of an instruction's operand in memory.
  Use UseAt(uint32_t instruction) const;

 private:
  void Mark(uint32_t first, Use::As first_as);

  const FlowGraph& graph_;
  ValueFlow& flow_;
  std::vector<bool> in_addresses_;
  std::vector<uint8_t> used_as_;  // By root, a bit for each Use::As.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_VALUE_USES_H_
