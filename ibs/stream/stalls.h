#ifndef PMUKIT_IBS_STREAM_STALLS_H_
#define PMUKIT_IBS_STREAM_STALLS_H_

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// An instruction in any reading of a capture: its module, and its offset there.
using CodeKey = std::pair<uint32_t, uint64_t>;
inline CodeKey KeyOf(const Place& place) {
  return {place.binary != nullptr ? place.binary->module : 0, place.offset};
}

// A process, and the number of a cache line in it.
using CacheLineKey = std::pair<int32_t, uint64_t>;
inline CacheLineKey LineOf(int32_t pid, uint64_t address) { return {pid, address / 64}; }

// From the first to the last of some times.
struct Stretch {
  bool Has(uint64_t time) const { return first <= time && time <= last; }
  void Widen(const Stretch& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }

  uint64_t first = UINT64_MAX;
  uint64_t last = 0;
};

// Where the samples of one capture's clock count as waits for memory.
struct Stalls {
  bool has_ibs = false;
  absl::flat_hash_set<CodeKey> far_code = {};  // Its data lies beyond the core's own caches.
  absl::flat_hash_map<CacheLineKey, Stretch> contended_lines = {};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_STALLS_H_
