#ifndef PMUKIT_IBS_TALLY_VIEW_MERGER_H_
#define PMUKIT_IBS_TALLY_VIEW_MERGER_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "pmukit/common/base/intern_pool.h"
#include "pmukit/ibs/profile/view_result.h"
#include "pmukit/ibs/tally/view_tally.h"
#include "pmukit/ibs/stream/data_namer.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// Adds workers' tallies to the result of their query. Groups lie in shards by their keys, so that
// several threads can merge.
class ViewMerger {
 public:
  // A worker's tally, and what its numbers stand for.
  struct Input {
    ViewTally* tally;
    std::span<KnownPlace* const> places;
    const ThreadIndex* threads;
  };

  ViewMerger(ViewResult& result, size_t shards, Namer& namer, DataNamer& data_namer);

  // Appends the places that must be named before Merge.
  static void ListKeyPlaces(const Input& input, std::vector<KnownPlace*>& places);
  // It empties the tallies.
  absl::Status Merge(std::span<const Input> inputs, size_t jobs);

  // Appends the places that must be named before EndCapture.
  void ListFirstPlaces(std::vector<KnownPlace*>& places) const;
  // Gives the capture's groups their sites and threads.
  absl::Status EndCapture(size_t jobs);
  // In its place, after a failure: drops the groups that have none.
  void DropUnfinished();

 private:
  using GroupKey = std::pair<const void*, uint64_t>;
  struct Keyed {
    GroupKey key;
    uint32_t part;
  };
  // The earliest sample of a group that this capture added.
  struct First {
    Moment moment;
    KnownPlace* place;
    Thread thread;
  };
  struct alignas(64) Shard {
    absl::flat_hash_map<GroupKey, uint32_t> groups_by_key;
    std::vector<LevelSums> latencies;  // By group, in the memory view.
    std::vector<First> firsts;         // Of the last so many groups.
  };

  GroupKey KeyOf(const Input& input, uint32_t number, Key by);
  GroupKey KeyOf(const Input& input, uint32_t number);
  const DataSite* DataOf(const ViewTally& tally, uint32_t number);
  std::vector<std::vector<Keyed>> PartsByShard(const Input& input);
  void MergeParts(const Input& input, std::span<const Keyed> parts, size_t shard);
  void MergeLevels(const LevelSums& part, size_t shard, uint32_t group);

  ViewResult& result_;
  Namer& namer_;
  DataNamer& data_namer_;
  const KeySet keys_;
  std::vector<Shard> shards_;
  // Two keys stand for one by the address of their pair.
  std::unique_ptr<pmukit::internal::InternPool<std::pair<GroupKey, GroupKey>, std::identity>>
      pairs_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_VIEW_MERGER_H_
