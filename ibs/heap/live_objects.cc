#include "pmukit/ibs/heap/live_objects.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace pmukit::ibs::internal::heap {
namespace {

// The first that ends above `address`.
auto FirstFrom(auto& objects, uint64_t address) {
  const auto after = objects.upper_bound(address);
  return after != objects.begin() && std::prev(after)->second.end > address ? std::prev(after)
                                                                            : after;
}

}  // namespace

LiveObjects::LiveObjects(std::vector<uint64_t> addresses) : addresses_(std::move(addresses)) {
  std::ranges::sort(addresses_);
  addresses_.erase(std::ranges::unique(addresses_).begin(), addresses_.end());
  addresses_.shrink_to_fit();
}

bool LiveObjects::HasAddressIn(uint64_t start, uint64_t end) const {
  const auto first = std::ranges::lower_bound(addresses_, start);
  return first != addresses_.end() && *first < end;
}

const LiveObjects::Object* LiveObjects::At(uint64_t address) const {
  const auto found = FirstFrom(objects_, address);
  return found != objects_.end() && found->first <= address ? &found->second : nullptr;
}

void LiveObjects::Add(uint64_t start, const Object& object) {
  if (!HasAddressIn(start, object.end)) return;
  Remove(start, object.end);
  objects_.emplace(start, object);
}

void LiveObjects::Free(uint64_t start) {
  const auto found = objects_.find(start);
  if (found != objects_.end() && !found->second.is_mapping) objects_.erase(found);
}

void LiveObjects::Remove(uint64_t start, uint64_t end) {
  for (auto next = FirstFrom(objects_, start); next != objects_.end() && next->first < end;
       next = FirstFrom(objects_, start)) {
    const auto [first, object] = std::pair(next->first, next->second);
    objects_.erase(next);
    if (HasAddressIn(first, start))
      objects_.emplace(first, Object{start, object.site, object.is_mapping});
    if (HasAddressIn(end, object.end)) objects_.emplace(end, object);
  }
}

void LiveObjects::Inherit(const LiveObjects& parent) {
  for (const uint64_t address : addresses_) {
    const auto found = FirstFrom(parent.objects_, address);
    if (found != parent.objects_.end() && found->first <= address) objects_.insert(*found);
  }
}

}  // namespace pmukit::ibs::internal::heap
