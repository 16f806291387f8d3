#ifndef PMUKIT_IBS_PROFILE_VIEW_RESULT_H_
#define PMUKIT_IBS_PROFILE_VIEW_RESULT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "pmukit/ibs/profile/coverage.h"
#include "pmukit/ibs/profile/data_names.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/profile/moments.h"
#include "pmukit/ibs/profile/query.h"
#include "pmukit/ibs/stream/selection.h"
#include "pmukit/ibs/profile/tally.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/site.h"

namespace pmukit::ibs {
namespace internal {

class ViewMerger;

// What few queries keep of a group, such as the code that its samples went to or came from.
template <typename Target, typename Caller>
struct Relatives {
  std::map<Target, uint64_t> targets;
  std::map<Caller, Portion> callers;
  Portion self;
  Moments moments;  // With Query::measure.
};

}  // namespace internal

// The samples that share a key. `site` and `thread` are those of the earliest, and so tell the key.
struct Group {
  // In the memory view, the level with most of the miss latency, and its share of that.
  std::optional<std::pair<Level, double>> MainLevel() const;
  // Those that its keys tell. Key::kMember also tells the type, and Key::kVariable the mapping.
  DataNames data() const;

  const Site* site;
  const Thread* thread;
  // The start of the 4 KiB page if that is a key, or else the CPU, if the samples have one.
  std::optional<uint64_t> number;
  Tally tally;
  std::vector<double> latency_by_level = {};
  std::optional<uint32_t> cpu = {};               // If it is a key.
  const internal::DataSite* data_site = nullptr;  // Not API.
  // These two are of the memory view. A store that misses has no latency.
  std::vector<uint64_t> samples_by_level = {};
  uint64_t store_misses = 0;
};

struct Caller {
  const Function* function;
  uint64_t samples;
  // Of what the view ranks the group by, such as its miss latency. Absent if it has none of that.
  std::optional<double> share;
};

// The answer to one query.
class ViewResult {
 public:
  // Not API: an Analysis makes these.
  explicit ViewResult(Query query, internal::EventKind event = {});

  Query query() const { return query_; }
  // The one event whose samples it adds up.
  const internal::EventKind& event() const { return event_; }
  const Tally& total() const { return total_; }
  // In the memory view.
  const Tally& OfLevel(Level level) const { return levels_[static_cast<size_t>(level)]; }

  size_t group_count() const;
  // Up to `most` groups, the costliest first. They live until more samples are added.
  std::vector<const Group*> Top(size_t most) const;
  // In the branches view: where the group's taken branches went, and how often, the most frequent
  // first.
  std::vector<std::pair<const Site*, uint64_t>> TargetsOf(const Group& group) const;
  // With Query::callers: the functions that called the group's code, the costliest first.
  std::vector<Caller> CallersOf(const Group& group) const;
  // With Query::children: the share of the view's whole cost that fell on the group's own code.
  std::optional<double> SelfShareOf(const Group& group) const;

  // With Query::measure: the group's. A rate or a mean of nothing has none.
  std::optional<double> MeasureOf(const Group& group) const;

  // The rest is not API.
  const internal::Moments& MomentsOf(const Group& group) const {
    return RelativesOf(group).moments;
  }
  const internal::Moments& total_moments() const { return total_moments_; }
  uint64_t StoreMissesOf(Level level) const { return store_misses_[static_cast<size_t>(level)]; }
  // With a key of data: how much of it has names.
  const internal::Coverage& coverage() const { return coverage_; }

 private:
  friend class internal::ViewMerger;
  using Relatives = internal::Relatives<const Site*, const Function*>;

  struct alignas(64) Shard {
    std::vector<Group> groups;
    std::map<size_t, Relatives> relatives;  // By group.
  };

  const Relatives& RelativesOf(const Group& group) const;

  Query query_;
  internal::EventKind event_;
  Tally total_;
  std::vector<Tally> levels_;
  internal::Coverage coverage_;
  internal::Moments total_moments_;
  std::array<uint64_t, kLevelCount> store_misses_ = {};
  std::vector<Shard> shards_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_VIEW_RESULT_H_
