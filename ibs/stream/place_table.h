#ifndef PMUKIT_IBS_STREAM_PLACE_TABLE_H_
#define PMUKIT_IBS_STREAM_PLACE_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "pmukit/common/base/huge_pages.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// That of its binary, or 0.
inline uint32_t IdOf(const Place& place) { return place.binary != nullptr ? place.binary->id : 0; }

// From places to numbers. Every frame of every sample is looked up here, and most lookups miss the
// cache. Unlike Abseil's tables it reads only one cache line, which can be fetched ahead.
class PlaceTable {
 public:
  static constexpr uint32_t kNone = UINT32_MAX;

  // The number of `place`, or kNone.
  uint32_t Find(const Place& place) const {
    return slots_[SlotOf(place.offset, IdOf(place))].number;
  }
  // g++ drops the call of a function that only prefetches, unless it is inlined early.
  [[gnu::always_inline]] void Prefetch(const Place& place) const {
    __builtin_prefetch(&slots_[HomeOf(place.offset, IdOf(place))]);
  }

  // `place` must be new.
  void Add(const Place& place, uint32_t number) {
    if (++size_ > slots_.size() / 4 * 3) Grow();
    slots_[SlotOf(place.offset, IdOf(place))] = {place.offset, IdOf(place), number};
  }

 private:
  struct Slot {
    uint64_t offset = 0;
    uint32_t binary = 0;
    uint32_t number = kNone;
  };

  using Slots = std::vector<Slot, pmukit::internal::HugePages<Slot>>;

  size_t HomeOf(uint64_t offset, uint32_t binary) const {
    constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
    const __uint128_t product = __uint128_t{offset ^ uint64_t{binary} << 40} * kOdd;
    return static_cast<uint64_t>(product ^ product >> 64) * kOdd >> shift_;
  }

  size_t SlotOf(uint64_t offset, uint32_t binary) const {
    size_t at = HomeOf(offset, binary);
    while ((slots_[at].offset != offset || slots_[at].binary != binary) &&
           slots_[at].number != kNone) {
      at = (at + 1) & (slots_.size() - 1);
    }
    return at;
  }

  [[gnu::noinline]] void Grow() {
    const int bits = slots_.size() < (1 << 18) ? 2 : 1;
    shift_ -= bits;
    Slots larger;
    larger.reserve(slots_.size() << bits);
    pmukit::internal::Prefault(larger.data(), larger.capacity() * sizeof(Slot));
    larger.resize(slots_.size() << bits);
    for (const Slot& slot : std::exchange(slots_, std::move(larger))) {
      if (slot.number != kNone) slots_[SlotOf(slot.offset, slot.binary)] = slot;
    }
  }

  int shift_ = 64 - 4;
  Slots slots_ = Slots(1 << 4);
  size_t size_ = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_PLACE_TABLE_H_
