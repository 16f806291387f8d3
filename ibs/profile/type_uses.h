#ifndef PMUKIT_IBS_PROFILE_TYPE_USES_H_
#define PMUKIT_IBS_PROFILE_TYPE_USES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/profile/tally.h"
#include "pmukit/ibs/stream/data_namer.h"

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

// Some of one type's samples, with their addresses. They are picked by a hash of the sample, so the
// choice is fair, is of bounded size, and does not depend on the order of adding.
class PickedSamples {
 public:
  struct Pick {
    uint64_t rank;
    uint64_t address;
    const DataSite* site;
    int32_t pid;
    int32_t tid;
    bool is_store;
    bool hit_modified;  // From beyond the core's own L3.
    bool is_locked;
  };

  void Add(const Pick& pick);
  void Merge(const PickedSamples& other);

  // By rank, once merged.
  std::span<const Pick> picks() const { return picks_; }

 private:
  static constexpr size_t kMostPicks = 4096;

  void Trim();

  std::vector<Pick> picks_;
  uint64_t worst_rank_ = UINT64_MAX;
};

// One worker's share of one capture.
class TypeTally {
 public:
  void Add(const Placer& placer, std::span<const Facts> facts);
  // Appends the places that must be named before it is merged.
  void ListPlaces(std::span<KnownPlace* const> known, std::vector<KnownPlace*>& places) const;

 private:
  friend class TypeUses;

  absl::flat_hash_map<std::pair<const DataSite*, uint32_t>, AccessSums> sums_;  // With a place.
  absl::flat_hash_set<std::tuple<const DataSite*, int32_t, int32_t>> writers_;
  absl::flat_hash_map<const DataType*, PickedSamples> picks_;
};

struct SiteUse {
  absl::flat_hash_map<const Function*, AccessSums> sums;
  absl::flat_hash_set<std::pair<int32_t, int32_t>> writers;  // Processes and threads.
};

class TypeUses {
 public:
  explicit TypeUses(DataNamer& namer) : namer_(namer) {}

  // `known` is the worker's places, by number.
  void Merge(const TypeTally& tally, std::span<KnownPlace* const> known);

  // The sites that are in a struct, class or union.
  const absl::flat_hash_map<const DataSite*, SiteUse>& by_site() const { return by_site_; }
  std::span<const PickedSamples::Pick> PicksOf(const DataType* type) const;
  // Whether or not they were accessed.
  std::vector<const DataType*> TypesNamed(std::string_view name) const {
    return namer_.TypesNamed(name);
  }

 private:
  DataNamer& namer_;
  absl::flat_hash_map<const DataSite*, SiteUse> by_site_;
  absl::flat_hash_map<const DataType*, PickedSamples> picks_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_TYPE_USES_H_
