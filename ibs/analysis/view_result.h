#ifndef PMUKIT_IBS_ANALYSIS_VIEW_RESULT_H_
#define PMUKIT_IBS_ANALYSIS_VIEW_RESULT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/analysis/facts.h"
#include "pmukit/ibs/analysis/sample_stream.h"
#include "pmukit/ibs/analysis/tally.h"

namespace pmukit::ibs {

struct Query {
  View view;
  std::optional<Key> by = {};
};

// The samples that share a key. `site` and `thread` are those of the first, and so tell the key.
struct Group {
  // In the memory view, the level with most of the miss latency, and its share of that.
  std::optional<std::pair<Level, double>> MainLevel() const;

  const Site* site;
  const Thread* thread;
  std::optional<uint64_t>
      number;  // The CPU, or the start of the 4 KiB page, if the samples have one.
  Tally tally;
  std::vector<double> latency_by_level = {};
};

// The answer to one query.
class ViewResult {
 public:
  // Not API: an Analysis makes these.
  explicit ViewResult(Query query);

  Query query() const { return query_; }
  const Tally& total() const { return total_; }
  // In the memory view.
  const Tally& OfLevel(Level level) const { return levels_[static_cast<size_t>(level)]; }

  size_t group_count() const { return groups_.size(); }
  // Up to `most` groups, the costliest first. They live until more samples are added.
  std::vector<const Group*> Top(size_t most) const;
  // In the branches view: where the group's taken branches went, and how often, the most frequent
  // first.
  std::vector<std::pair<const Site*, uint64_t>> TargetsOf(const Group& group) const;

  // Not API.
  void Add(const internal::LocatedBatch& batch, std::span<const internal::Facts> facts);

 private:
  using GroupKey = std::pair<const void*, uint64_t>;
  // In front of the hash map. No group has the key that it starts with.
  struct Recent {
    GroupKey key = {nullptr, UINT64_MAX - 1};
    size_t index = 0;
  };
  static constexpr int kRecentBits = 12;

  template <View kView>
  void AddAll(const internal::LocatedBatch& batch, std::span<const internal::Facts> facts);
  size_t GroupOf(const internal::Located& sample, const internal::Facts& facts);
  size_t FindGroup(GroupKey key, const internal::Located& sample);

  Query query_;
  Tally total_;
  std::vector<Tally> levels_;
  std::vector<Recent> recent_;
  std::vector<Group> groups_;
  absl::flat_hash_map<GroupKey, size_t> group_indexes_;
  absl::flat_hash_map<size_t, absl::flat_hash_map<const Site*, uint64_t>> targets_;  // By group.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANALYSIS_VIEW_RESULT_H_
