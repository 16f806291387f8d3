#include "pmukit/ibs/profile/type_uses.h"

#include <algorithm>

namespace pmukit::ibs::internal {
namespace {

// Abseil's hashes differ from run to run.
uint64_t Mix(uint64_t value) {
  const Weight product = Weight{value} * 0x9e3779b97f4a7c15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

// A sample's sequence depends on whether the reader sorts, so it serves only where there is no
// time.
uint64_t RankOf(const Moment& moment, uint64_t address, int32_t tid) {
  return Mix(Mix(Mix(moment.time != 0 ? moment.time : moment.sequence) + address) + tid);
}

AccessSums SumsOf(const Facts& facts, uint64_t period) {
  const uint64_t loads = facts.Is(Flag::kLoad) ? 1 : 0;
  const uint64_t stores = facts.Is(Flag::kStore) ? 1 : 0;
  return {.samples = 1,
          .loads = loads,
          .stores = stores,
          .misses = facts.Is(Flag::kDcMiss) ? 1U : 0U,
          .load_weight = Weight{period} * loads,
          .store_weight = Weight{period} * stores,
          .latency = Weight{period} * facts.Get(Latency::kDcMiss).value_or(0)};
}

}  // namespace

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

void TypeTally::Add(const Placer& placer, std::span<const Facts> all_facts) {
  for (size_t i = 0; i < all_facts.size(); ++i) {
    const Facts& facts = all_facts[i];
    const PlacedSample& sample = placer.samples()[i];
    if (!facts.IsIn(View::kMemory)) continue;
    const DataSite* const site = placer.DataOf(sample);
    if (site->type == nullptr || !site->type->has_members()) continue;
    sums_[{site, sample.place}] += SumsOf(facts, sample.period);
    const Thread& thread = placer.batch().contexts[sample.context].thread;
    const bool writes = facts.Is(Flag::kStore) || facts.Is(Flag::kLocked);
    if (writes) writers_.insert({site, thread.pid, thread.tid});
    if (facts.address == 0) continue;
    picks_[site->type].Add({RankOf(sample.moment, facts.address, thread.tid), facts.address, site,
                            thread.pid, thread.tid, writes,
                            facts.Is(Flag::kHitModified) && !facts.Has(Caveat::kHitModifiedInOwnL3),
                            facts.Is(Flag::kLocked)});
  }
}

void TypeTally::ListPlaces(std::span<KnownPlace* const> known,
                           std::vector<KnownPlace*>& places) const {
  for (const auto& [key, sums] : sums_) places.push_back(known[key.second]);
}

void TypeUses::Merge(const TypeTally& tally, std::span<KnownPlace* const> known) {
  for (const auto& [key, sums] : tally.sums_) {
    const auto [site, place] = key;
    by_site_[site].sums[known[place]->function] += sums;
  }
  for (const auto& [site, pid, tid] : tally.writers_) by_site_[site].writers.insert({pid, tid});
  for (const auto& [type, picked] : tally.picks_) picks_[type].Merge(picked);
}

std::span<const PickedSamples::Pick> TypeUses::PicksOf(const DataType* type) const {
  const auto found = picks_.find(type);
  if (found == picks_.end()) return {};
  return found->second.picks();
}

}  // namespace pmukit::ibs::internal
