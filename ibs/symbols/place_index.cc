#include "pmukit/ibs/symbols/place_index.h"

namespace pmukit::ibs::internal {

PlaceIndex::Span PlaceIndex::SpanAt(const Mappings& mappings, uint64_t address) {
  const Mapping* const mapping = mappings.Find(address);
  if (mapping == nullptr || !mapping->executable) return {mappings.version(), address, 0};
  return {mappings.version(), mapping->first, mapping->last - mapping->first, mapping->bias,
          mapping->binary};
}

uint32_t PlaceIndex::Enter(const Place& place, const Sighting& sighting) {
  Entry& entry = entries_.try_emplace(place, Entry{0, static_cast<uint32_t>(size())}).first->second;
  entry.first_time = sighting.moment.time;
  news_.push_back({place, sighting, entry.number});
  return entry.number;
}

void PlaceIndex::Share() {
  if (news_.empty()) return;
  constexpr size_t kAhead = 8;
  const std::lock_guard lock(registry_->mutex_);
  for (size_t i = 0; i < news_.size(); ++i) {
    if (i + kAhead < news_.size()) registry_->by_place_.prefetch(news_[i + kAhead].place);
    if (news_[i].number < known_.size()) continue;
    KnownPlace*& known = registry_->by_place_[news_[i].place];
    if (known == nullptr) known = &registry_->places_.emplace_back(news_[i].place);
    __builtin_prefetch(&known->first);
    known_.push_back(known);
  }
  for (const News& news : news_) known_[news.number]->first.KeepEarlier(news.sighting);
  news_.clear();
}

}  // namespace pmukit::ibs::internal
