#include "pmukit/ibs/profile/type_uses.h"

#include <algorithm>
#include <tuple>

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

void PickedSamples::Add(const Pick& pick) {
  if (pick.rank > worst_rank_) return;
  picks_.push_back(pick);
  if (picks_.size() == 2 * kMostPicks) Trim();
}

void PickedSamples::Merge(const PickedSamples& other) {
  for (const Pick& pick : other.picks_) Add(pick);
  Trim();
}

void PickedSamples::Trim() {
  std::ranges::sort(picks_, {}, [](const Pick& one) {
    return std::tie(one.rank, one.address, one.pid, one.tid, one.is_store, one.hit_modified,
                    one.is_locked, one.site->offset);
  });
  if (picks_.size() <= kMostPicks) return;
  picks_.resize(kMostPicks);
  worst_rank_ = picks_.back().rank;
}

std::span<const PickedSamples::Pick> TypeUses::PicksOf(const DataType* type) const {
  const auto found = picks.find(type);
  if (found == picks.end()) return {};
  return found->second.picks();
}

}  // namespace pmukit::ibs::internal
