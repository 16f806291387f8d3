#include "pmukit/ibs/profile/type_uses.h"

namespace pmukit::ibs::internal {
void AccessSums::operator+=(const AccessSums& other) {
  samples += other.samples;
  loads += other.loads;
  stores += other.stores;
  misses += other.misses;
  load_weight += other.load_weight;
  store_weight += other.store_weight;
  latency += other.latency;
}

std::span<const PickedSample> TypeUses::PicksOf(const DataType* type) const {
  const auto found = picks.find(type);
  if (found == picks.end()) return {};
  return found->second.picks();
}

}  // namespace pmukit::ibs::internal
