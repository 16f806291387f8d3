#include "pmukit/ibs/sharing/sharing_finder.h"

#include <algorithm>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {

void AccessTally::AddSightings(const Placer& placer, std::span<const Facts> facts) {
  for (size_t i = 0; i < facts.size(); ++i) {
    if (!TellsOfContention(facts[i])) continue;
    const PlacedSample& sample = placer.samples()[i];
    const Context& context = placer.batch().contexts[sample.context];
    const LineKey line(context, facts[i].address);
    Sighting& first = sightings_[line];
    if (first.moment < sample.moment) continue;
    const uint64_t address = facts[i].address / kLineBytes * kLineBytes;
    if (names_data_ && !last_region_.Has(context.user, address))
      last_region_ = data_finder_.RegionAt(context.user, address);
    first = {sample.moment, last_region_, address, address >> 63 != 0 ? -1 : context.thread.pid};
  }
}

void AccessTally::Add(const Placer& placer, const ThreadIndex& threads,
                      std::span<const Facts> all_facts) {
  samples_ += all_facts.size();
  for (size_t i = 0; i < all_facts.size(); ++i) {
    const Facts& facts = all_facts[i];
    if (facts.address == 0 || !facts.IsIn(View::kSharing)) continue;
    const PlacedSample& sample = placer.samples()[i];
    const Context& context = placer.batch().contexts[sample.context];
    const uint64_t data = context.user.CommonAddressOf(facts.address);
    if (only_ != nullptr && !only_->MayHave({context.thread, data})) continue;
    const Wait* const wait = placer.WaitOf(sample);
    const uint64_t code = perfdata::Sample(*sample.raw->record).ip().value_or(0) +
                          (wait != nullptr ? wait->waiter->distance : 0);
    Counts& counts = accesses_[{data, code, threads.NumberOf(sample), placer.SubjectOf(sample)}];
    counts.loads += facts.Is(Flag::kLoad) ? 1 : 0;
    counts.stores += facts.Is(Flag::kStore) || facts.Is(Flag::kLocked) ? 1 : 0;
    counts.hits_modified += facts.MetAnotherThread() ? 1 : 0;
    counts.bytes = std::max(counts.bytes, facts.bytes);
    counts.is_locked |= facts.Is(Flag::kLocked);
    counts.has_own_ip |= !facts.has_stray_ip;
    counts.from_afar |= facts.MetAnotherThread() && !facts.Has(Caveat::kHitModifiedInOwnL3);
  }
}

void AccessTally::ListPlaces(std::span<KnownPlace* const> known, std::vector<KnownPlace*>& places) {
  is_listed_.resize(known.size());
  for (const auto& [who, counts] : accesses_) {
    if (!is_listed_[who.place]) places.push_back(known[who.place]);
    is_listed_[who.place] = true;
  }
}

void SharingFinder::Merge(AccessTally& tally, std::span<KnownPlace* const> known,
                          const ThreadIndex& threads) {
  for (const auto& [who, counts] : tally.accesses_) {
    const Thread& thread = threads[who.thread];
    if (counts.hits_modified != 0 || counts.is_locked) may_be_contended_.Add({thread, who.data});
    accesses_.Add({who.data, who.code, namer_.SiteOf(*known[who.place]), thread, counts});
  }
  tally.accesses_.erase(tally.accesses_.begin(), tally.accesses_.end());  // It keeps its room.
  tally.samples_ = 0;
  for (const auto& [line, first] : tally.sightings_)
    sightings_.Add({line, capture_ends_.size(), first});
  tally.sightings_.erase(tally.sightings_.begin(), tally.sightings_.end());
}

}  // namespace pmukit::ibs::internal
