#include "pmukit/ibs/profile/code_uses.h"

namespace pmukit::ibs::internal {

void WaitingCode::Merge(const WaitingCode& other) {
  if (!other.routine.empty()) routine = other.routine;
  waits += other.waits;
  cost += other.cost;
  contended_cost += other.contended_cost;
  refill_cost += other.refill_cost;
  small_page_refill_cost += other.small_page_refill_cost;
  for (const auto& [site, part] : other.cost_by_data) cost_by_data[site] += part;
  footprint.Merge(other.footprint);
  registers.Merge(other.registers);
}

}  // namespace pmukit::ibs::internal
