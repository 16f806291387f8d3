#ifndef PMUKIT_IBS_ANALYSIS_VIEW_TALLY_H_
#define PMUKIT_IBS_ANALYSIS_VIEW_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/analysis/facts.h"
#include "pmukit/ibs/analysis/placer.h"
#include "pmukit/ibs/analysis/tally.h"
#include "pmukit/ibs/analysis/thread_index.h"
#include "pmukit/ibs/analysis/view_result.h"

namespace pmukit::ibs::internal {

// Weighted miss latency, for the few levels that have any.
class LatencyByLevel {
 public:
  void Add(Level level, Weight latency) {
    for (auto& [known, sum] : sums_) {
      if (known == level) return void(sum += latency);
    }
    sums_.emplace_back(level, latency);
  }
  std::span<const std::pair<Level, Weight>> sums() const { return sums_; }

 private:
  std::vector<std::pair<Level, Weight>> sums_;
};

// One worker's share of one query. It knows no names, so it adds up by place, thread or number; a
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

  explicit ViewTally(Query query);

  // `facts` are those of the placer's samples.
  void Add(const Placer& placer, const ThreadIndex& threads, std::span<const Facts> facts);

  size_t size() const { return parts_.size(); }

 private:
  friend class ViewMerger;
  static constexpr uint32_t kNoPart = UINT32_MAX;

  template <View kView>
  void AddAll(const Placer& placer, const ThreadIndex& threads, std::span<const Facts> facts);
  uint32_t& PartOf(const PlacedSample& sample, uint32_t thread, const Facts& facts);
  uint32_t& PartOfNumber(const PlacedSample& sample, const Facts& facts);
  uint32_t NewPart(const PlacedSample& sample, uint32_t thread, const Facts& facts);
  Tally TakeTally(uint32_t part) {
    return tallies_.empty() ? Tally(parts_[part].samples, parts_[part].weight)
                            : std::move(tallies_[part]);
  }

  Query query_;
  std::vector<Tally> totals_;  // In the memory view, by level. Otherwise there is one.
  std::vector<Part> parts_;
  // By part, where the query has them.
  std::vector<Tally> tallies_;
  std::vector<uint64_t> numbers_;
  std::vector<LatencyByLevel> latencies_;
  std::vector<absl::flat_hash_map<uint32_t, uint64_t>> targets_;  // Counts by place.

  std::vector<uint32_t> part_by_index_;  // Of a place or a thread.
  absl::flat_hash_map<uint64_t, uint32_t> part_by_number_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_VIEW_TALLY_H_
