#ifndef PMUKIT_IBS_ANALYSIS_VIEW_RESULT_H_
#define PMUKIT_IBS_ANALYSIS_VIEW_RESULT_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "pmukit/ibs/analysis/selection.h"
#include "pmukit/ibs/analysis/tally.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/symbols/site.h"

namespace pmukit::ibs {
namespace internal {
class ViewMerger;
}  // namespace internal

struct Query {
  View view;
  std::optional<Key> by = {};
};

// The samples that share a key. `site` and `thread` are those of the earliest, and so tell the key.
struct Group {
  // In the memory view, the level with most of the miss latency, and its share of that.
  std::optional<std::pair<Level, double>> MainLevel() const;

  const Site* site;
  const Thread* thread;
  // The CPU, or the start of the 4 KiB page, if the samples have one.
  std::optional<uint64_t> number;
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

  size_t group_count() const;
  // Up to `most` groups, the costliest first. They live until more samples are added.
  std::vector<const Group*> Top(size_t most) const;
  // In the branches view: where the group's taken branches went, and how often, the most frequent
  // first.
  std::vector<std::pair<const Site*, uint64_t>> TargetsOf(const Group& group) const;

 private:
  friend class internal::ViewMerger;

  struct alignas(64) Shard {
    std::vector<Group> groups;
    std::map<size_t, std::map<const Site*, uint64_t>> targets;  // By group.
  };

  Query query_;
  Tally total_;
  std::vector<Tally> levels_;
  std::vector<Shard> shards_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANALYSIS_VIEW_RESULT_H_
