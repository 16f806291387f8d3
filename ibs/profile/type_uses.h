#ifndef PMUKIT_IBS_PROFILE_TYPE_USES_H_
#define PMUKIT_IBS_PROFILE_TYPE_USES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/fair_choice.h"
#include "pmukit/ibs/profile/site.h"
#include "pmukit/ibs/profile/tally.h"

// How the members of structs were used, which is what advice on their layout needs.
namespace pmukit::ibs::internal {

struct AccessSums {
  void operator+=(const AccessSums& other);

  uint64_t samples = 0;
  uint64_t loads = 0;
  uint64_t stores = 0;
  uint64_t misses = 0;
  // These are weighted by period.
  Weight load_weight = 0;
  Weight store_weight = 0;
  Weight latency = 0;
};

// One of a type's samples, with its address.
struct PickedSample {
  auto Key() const {
    return std::tie(rank, address, pid, tid, is_store, hit_modified, is_locked, site->offset);
  }
  bool operator<(const PickedSample& other) const { return Key() < other.Key(); }

  uint64_t rank;
  uint64_t address;
  const DataSite* site;
  // With the number of its capture above it. It is all ones for memory that processes share.
  int64_t pid;
  int32_t tid;
  bool is_store;
  bool hit_modified;  // From beyond the core's own L3.
  bool is_locked;
};

using PickedSamples = FairChoice<PickedSample, 4096>;

struct SiteUse {
  absl::flat_hash_map<const Function*, AccessSums> sums;
  absl::flat_hash_set<std::pair<int64_t, int32_t>> writers;  // Processes and threads.
};

struct TypeUses {
  std::span<const PickedSample> PicksOf(const DataType* type) const;

  absl::flat_hash_map<const DataSite*, SiteUse> by_site;  // Those in a struct, class or union.
  absl::flat_hash_map<const DataType*, PickedSamples> picks;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_TYPE_USES_H_
