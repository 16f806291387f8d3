#include "pmukit/ibs/stream/place_index.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

PlaceRegistry::PlaceRegistry(size_t workers)
    : shards_(workers == 1 ? 1 : std::bit_ceil(std::min<size_t>(2 * workers, 128))) {}

void PlaceRegistry::Close() {
  for (Shard& shard : shards_) shard.numbers = {};
}

void PlaceIndex::Open() {
  spans_.resize(1 << kSpanBits);
  if (joiner_ != nullptr) functions_.Open();
  news_.resize(registry_->shards_.size());
}

PlaceIndex::Span PlaceIndex::SpanAt(const Mappings& mappings, uint64_t address) {
  const Mapping* const mapping = mappings.Find(address);
  if (mapping == nullptr || !mapping->executable) return {mappings.version(), address, 0};
  return {mappings.version(), mapping->first, mapping->last - mapping->first, mapping->bias,
          mapping->binary};
}

// Of the places that get one number.
std::pair<uint64_t, uint64_t> PlaceIndex::ExtentAt(const Place& place) {
  auto& [binary, names] = loaded_[IdOf(place) % loaded_.size()];
  if (names == nullptr || binary != place.binary)
    std::tie(binary, names) = std::pair(place.binary, joiner_->Load(place.binary));
  const auto [first, last] = names->ExtentAt(place.offset);
  if (joiner_->finds_lines() && names->MayHaveLines(first, last))
    return {place.offset, place.offset};
  return {first, last};
}

void PlaceIndex::FindAll(std::span<const Place> places) {
  constexpr size_t kPrefetchDistance = 16;
  found_.resize(places.size());
  if (joiner_ != nullptr) return functions_.FindAll(places, found_);
  for (size_t i = 0; i < places.size(); ++i) {
    numbers_.Prefetch(places[std::min(i + kPrefetchDistance, places.size() - 1)]);
    found_[i] = numbers_.Find(places[i]);
  }
}

uint32_t PlaceIndex::Enter(Place place, const Sighting& sighting) {
  uint32_t number = Find(place);
  if (joiner_ != nullptr) {
    const auto [first, last] = ExtentAt(place);
    if (number == PlaceTable::kNone && first != last) {
      number = numbers_.Find({place.binary, first});
      functions_.Add(place, first, last, number != PlaceTable::kNone ? number : size());
    }
    if (number != PlaceTable::kNone && sighting.moment.time >= first_times_[number]) return number;
    place.offset = first;
  }
  if (number == PlaceTable::kNone) {
    number = size();
    numbers_.Add(place, number);
    first_times_.emplace_back();
    latest_times_.resize((number / kBlock) + 1);
  }
  first_times_[number] = sighting.moment.time;
  latest_times_[number / kBlock] = std::max(latest_times_[number / kBlock], sighting.moment.time);
  news_[(place.offset >> 6) & (news_.size() - 1)].push_back({place, sighting, number});
  has_news_ = true;
  return number;
}

void PlaceIndex::Share() {
  if (!std::exchange(has_news_, false)) return;
  known_.resize(size());
  for (const bool waits : {false, true}) {
    for (size_t i = 0; i < news_.size(); ++i) {
      if (news_[i].empty()) continue;
      PlaceRegistry::Shard& shard = registry_->shards_[i];
      const std::unique_lock lock =
          waits ? std::unique_lock(shard.mutex) : std::unique_lock(shard.mutex, std::try_to_lock);
      if (!lock) continue;
      Tell(shard, news_[i]);
      news_[i].clear();
    }
  }
}

void PlaceIndex::Tell(PlaceRegistry::Shard& shard, std::span<const News> news) {
  for (const News& one : news) shard.numbers.Prefetch(one.place);
  for (const News& one : news) {
    if (known_[one.number] != nullptr) continue;
    uint32_t number = shard.numbers.Find(one.place);
    if (number == PlaceTable::kNone) {
      number = shard.places.size();
      shard.places.emplace_back(one.place,
                                registry_->size_.fetch_add(1, std::memory_order_relaxed));
      shard.numbers.Add(one.place, number);
    }
    known_[one.number] = &shard.places[number];
    __builtin_prefetch(&known_[one.number]->first);
  }
  for (const News& one : news) known_[one.number]->first.KeepEarlier(one.sighting);
}

uint32_t PlaceIndex::AddOuterFrame(KnownPlace* frame) {
  first_times_.emplace_back();
  known_.push_back(frame);
  return size() - 1;
}

}  // namespace pmukit::ibs::internal
