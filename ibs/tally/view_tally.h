#ifndef PMUKIT_IBS_TALLY_VIEW_TALLY_H_
#define PMUKIT_IBS_TALLY_VIEW_TALLY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/profile/tally.h"
#include "pmukit/ibs/tally/thread_index.h"
#include "pmukit/ibs/profile/view_result.h"

namespace pmukit::ibs::internal {

// Accesses, for the few levels that have any.
class LevelSums {
 public:
  struct Sum {
    Weight latency;  // Weighted by period.
    uint64_t samples;
    Level level;
  };

  void Add(const Sum& more) {
    for (Sum& sum : sums_) {
      if (sum.level != more.level) continue;
      sum.latency += more.latency;
      sum.samples += more.samples;
      return;
    }
    sums_.push_back(more);
  }

  std::span<const Sum> sums() const { return sums_; }

  uint64_t store_misses = 0;

 private:
  std::vector<Sum> sums_;
};

// One worker's share of one query. It needs no names, so it adds up by place, thread or number; a
// ViewMerger makes groups of those parts.
class ViewTally {
 public:
  static constexpr uint64_t kNoNumber = UINT64_MAX;

  struct Part {
    // Of its earliest sample.
    Moment first;
    uint32_t place;
    uint32_t thread;
    // Only in the samples view. The others need a whole Tally.
    uint64_t samples = 0;
    Weight weight = 0;
  };
  struct Numbers {
    uint64_t cpu = kNoNumber;
    uint64_t page = kNoNumber;
  };

  explicit ViewTally(Query query);

  // `facts` are those of the placer's samples.
  void Add(const Placer& placer, const ThreadIndex& threads, std::span<const Facts> facts);

  size_t size() const { return parts_.size(); }

 private:
  friend class ViewMerger;
  static constexpr uint32_t kNoPart = UINT32_MAX;

  // One place of a sample: its own, or with Query::children any on its stack.
  struct Visit {
    const PlacedSample& sample;
    const Facts& facts;
    uint32_t thread;
    uint32_t place;
  };
  // The first of the places that the query does not tell apart, and the last sample that had one.
  struct Kin {
    uint32_t first;
    uint64_t last_sequence = UINT64_MAX;
  };

  template <View kView>
  void AddAll(const Placer& placer, const ThreadIndex& threads, std::span<const Facts> facts);
  template <View kView>
  uint32_t AddToPart(const Visit& visit);
  template <View kView>
  void AddStack(const Visit& own, std::span<const uint32_t> stack);
  uint32_t& PartOfManyKeys(const Visit& visit);
  uint32_t NewPart(const Visit& visit);
  Numbers NumbersOf(const Visit& visit) const;
  void AddMoments(uint32_t part, const Visit& visit);
  void AddTotalMoments(std::span<const Facts> facts);
  void AddCoverage(std::span<const Facts> facts);
  void FindKin(std::span<KnownPlace* const> named);
  Tally TakeTally(uint32_t part) {
    return tallies_.empty() ? Tally(parts_[part].samples, parts_[part].weight)
                            : std::move(tallies_[part]);
  }

  Query query_;
  KeySet keys_;
  bool by_place_alone_;
  bool by_thread_alone_;
  std::vector<Tally> totals_;  // In the memory view, by level. Otherwise there is one.
  Coverage coverage_;
  Moments total_moments_;
  std::array<uint64_t, kLevelCount> store_misses_ = {};
  const Placer* placer_ = nullptr;  // Of the batch being added.
  // A vector would touch twice the memory as it grows, and fresh memory is what costs most here.
  std::deque<Part> parts_;
  // By part, where the query has them.
  std::vector<Tally> tallies_;
  std::vector<Numbers> numbers_;
  std::vector<const DataSite*> data_;
  std::vector<LevelSums> latencies_;
  std::vector<Relatives<uint32_t, uint32_t>> relatives_;  // Both are places.

  std::vector<uint32_t> part_by_index_;  // Of a place or a thread.
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t, uint64_t>, uint32_t> part_by_keys_;
  absl::flat_hash_map<std::tuple<const DataSite*, uint64_t, uint64_t, uint64_t>, uint32_t>
      part_by_data_;
  std::vector<Kin> kin_;  // By place.
  absl::flat_hash_map<std::tuple<const void*, const void*, uint64_t>, uint32_t> first_of_kin_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_VIEW_TALLY_H_
