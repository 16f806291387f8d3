#ifndef PMUKIT_IBS_STREAM_SPAN_TABLE_H_
#define PMUKIT_IBS_STREAM_SPAN_TABLE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "pmukit/ibs/stream/place_table.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// From places to the numbers of the functions that they lie in. A long capture has some twenty
// times as many places as functions, so this stays in the cache where a PlaceTable does not.
class SpanTable {
 public:
  // Call it before any lookup.
  void Open() { recent_.resize(1 << kRecentBits); }

  // The number of the span around `place`, or PlaceTable::kNone.
  uint32_t Find(const Place& place) {
    Recent& recent = recent_[SlotOf(place)];
    if (recent.binary == place.binary && place.offset - recent.first < recent.bytes)
      return recent.number;
    const auto block = blocks_.find(KeyOf(place));
    if (block == blocks_.end()) return PlaceTable::kNone;
    const auto within = static_cast<uint16_t>(place.offset % kBlockBytes);
    for (const Part& part : block->second) {
      if (static_cast<uint16_t>(within - part.first) > part.extent) continue;
      recent = {place.binary, place.offset - within + part.first, part.extent + 1U, part.number};
      return part.number;
    }
    return PlaceTable::kNone;
  }

  [[gnu::always_inline]] void Prefetch(const Place& place) const {
    __builtin_prefetch(&recent_[SlotOf(place)]);
  }

  // The span has `place` in it. Only its part near that is noted.
  void Add(const Place& place, uint64_t first, uint64_t last, uint32_t number) {
    const uint64_t start = place.offset - (place.offset % kBlockBytes);
    first = std::max(first, start) - start;
    last = std::min(last - start, kBlockBytes - 1);
    blocks_[KeyOf(place)].push_back(
        {static_cast<uint16_t>(first), static_cast<uint16_t>(last - first), number});
  }

 private:
  static constexpr uint64_t kBlockBytes = 512;

  static constexpr int kRecentBits = 14;

  struct Recent {
    const MappedBinary* binary = nullptr;
    uint64_t first = 0;
    uint32_t bytes = 0;
    uint32_t number = PlaceTable::kNone;
  };

  struct Part {
    uint16_t first;
    uint16_t extent;
    uint32_t number;
  };

  static size_t SlotOf(const Place& place) {
    return ((place.offset >> 7) + reinterpret_cast<uintptr_t>(place.binary)) * 0x9e3779b97f4a7c15 >>
           (64 - kRecentBits);
  }

  static std::pair<const MappedBinary*, uint64_t> KeyOf(const Place& place) {
    return {place.binary, place.offset / kBlockBytes};
  }

  absl::flat_hash_map<std::pair<const MappedBinary*, uint64_t>, absl::InlinedVector<Part, 3>>
      blocks_;
  std::vector<Recent> recent_;  // Most lookups end here, with no branch to mispredict.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_SPAN_TABLE_H_
