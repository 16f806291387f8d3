#include "pmukit/ibs/stream/place_index.h"

#include <algorithm>

namespace pmukit::ibs::internal {

PlaceIndex::Span PlaceIndex::SpanAt(const Mappings& mappings, uint64_t address) {
  const Mapping* const mapping = mappings.Find(address);
  if (mapping == nullptr || !mapping->executable) return {mappings.version(), address, 0};
  return {mappings.version(), mapping->first, mapping->last - mapping->first, mapping->bias,
          mapping->binary};
}

uint32_t PlaceIndex::Enter(const Place& place, uint32_t number, const Sighting& sighting) {
  if (number == PlaceTable::kNone) {
    number = size();
    numbers_.Add(place, number);
    first_times_.emplace_back();
  }
  first_times_[number] = sighting.moment.time;
  latest_first_time_ = std::max(latest_first_time_, sighting.moment.time);
  news_.push_back({place, sighting, number});
  return number;
}

void PlaceIndex::Share() {
  if (news_.empty()) return;
  const std::lock_guard lock(registry_->mutex_);
  TellNews();
}

void PlaceIndex::ShareIfFree() {
  if (const std::unique_lock lock(registry_->mutex_, std::try_to_lock); lock) TellNews();
}

void PlaceIndex::TellNews() {
  constexpr size_t kAhead = 12;
  PlaceTable& numbers = registry_->numbers_;
  std::deque<KnownPlace>& places = registry_->places_;
  for (size_t i = 0; i < news_.size(); ++i) {
    if (i + kAhead < news_.size()) numbers.Prefetch(news_[i + kAhead].place);
    if (news_[i].number < known_.size()) continue;
    uint32_t number = numbers.Find(news_[i].place);
    if (number == PlaceTable::kNone) {
      number = places.size();
      places.emplace_back(news_[i].place, number);
      numbers.Add(news_[i].place, number);
    }
    known_.push_back(&places[number]);
    __builtin_prefetch(&known_.back()->first);
  }
  for (const News& news : news_) known_[news.number]->first.KeepEarlier(news.sighting);
  news_.clear();
}

uint32_t PlaceIndex::AddOuterFrame(KnownPlace* frame) {
  first_times_.emplace_back();
  known_.push_back(frame);
  return size() - 1;
}

}  // namespace pmukit::ibs::internal
