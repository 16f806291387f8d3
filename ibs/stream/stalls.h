#ifndef PMUKIT_IBS_STREAM_STALLS_H_
#define PMUKIT_IBS_STREAM_STALLS_H_

#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "pmukit/ibs/profile/cache_line.h"
#include "pmukit/ibs/profile/code_uses.h"
#include "pmukit/ibs/stream/steady_slots.h"
#include "pmukit/ibs/stream/stretch.h"
#include "pmukit/ibs/symbols/place.h"
#include "pmukit/ibs/tasks/task_tracker.h"

namespace pmukit::ibs::internal {

inline CodeKey KeyOf(const Place& place) {
  return {place.binary != nullptr ? place.binary->module : 0, place.offset};
}

// A process, or -1 for what processes share, and the number of a cache line there.
using CacheLineKey = std::pair<int32_t, uint64_t>;
inline CacheLineKey LineOf(const Context& context, uint64_t address) {
  const uint64_t common = context.user.CommonAddressOf(address);
  return {common == address ? context.thread.pid : -1, common / kLineBytes};
}

// Where the samples of one capture's clock count as waits for memory.
struct Stalls {
  bool has_ibs = false;
  absl::flat_hash_set<CodeKey> far_code = {};      // Its data lies beyond the core's own caches.
  absl::flat_hash_set<CodeKey> unclear_code = {};  // It is slow, and nothing tells why.
  // A routine serves many calls. These pass it data that stays in the caches.
  absl::flat_hash_set<CodeKey> near_pointers = {};
  absl::flat_hash_map<CacheLineKey, Stretch> contended_lines = {};
  SteadySlots slots = {};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_STALLS_H_
