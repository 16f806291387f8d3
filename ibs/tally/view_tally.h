#ifndef PMUKIT_IBS_TALLY_VIEW_TALLY_H_
#define PMUKIT_IBS_TALLY_VIEW_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/base/block_list.h"
#include "pmukit/ibs/profile/query.h"
#include "pmukit/ibs/profile/view_sums.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/stream/thread_index.h"

namespace pmukit::ibs::internal {

// One worker's share of one query. It needs no names, so it adds up by place, thread or number; a
// ViewMerger makes groups of those parts.
class ViewTally {
 public:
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
    uint64_t page = kUnknownId;
    Processor processor = {};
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
    uint64_t last_stack = 0;
  };

  template <View kView>
  void AddAll(const Placer& placer, const ThreadIndex& threads, std::span<const Facts> facts);
  template <View kView>
  uint32_t AddToPart(const Visit& visit);
  template <View kView>
  void AddStack(const Visit& own, std::span<const uint32_t> stack);
  uint32_t& PartOfManyKeys(const Visit& visit);
  uint32_t NewPart(const Visit& visit);
  bool Has(unsigned stages) const { return (stages_ & stages) != 0; }
  std::optional<uint32_t> CpuOf(const Visit& visit) const;
  uint64_t PageOf(const Visit& visit) const;
  void AddMoments(uint32_t part, const Visit& visit);
  void AddTotalMoments(std::span<const Facts> facts);
  void AddCoverage(std::span<const Facts> facts);
  void FindKin(std::span<KnownPlace* const> named);
  Tally TakeTally(uint32_t part) {
    return tallies_.empty() ? Tally(parts_[part].samples, parts_[part].weight)
                            : std::move(tallies_[part]);
  }

  Query query_;
  unsigned stages_;
  bool by_place_alone_;
  bool by_thread_alone_;
  ViewTotals totals_;
  const Placer* placer_ = nullptr;  // Of the batch being added.
  pmukit::internal::BlockList<Part> parts_;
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
  uint64_t stacks_ = 0;
  std::vector<Kin> kin_;  // By place.
  absl::flat_hash_map<GroupId, uint32_t> first_of_kin_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_VIEW_TALLY_H_
