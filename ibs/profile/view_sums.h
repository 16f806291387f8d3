#ifndef PMUKIT_IBS_PROFILE_VIEW_SUMS_H_
#define PMUKIT_IBS_PROFILE_VIEW_SUMS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/profile/key_table.h"
#include "pmukit/ibs/profile/moments.h"
#include "pmukit/ibs/profile/tally.h"

namespace pmukit::ibs {
namespace internal {

// Some of a view's samples, and their part of what it ranks by.
struct Portion {
  void operator+=(const Portion& other) {
    samples += other.samples;
    cost += other.cost;
  }

  uint64_t samples = 0;
  Weight cost = 0;
};

// Which of a view's samples have names for their data.
struct Coverage {
  void Add(const DataSite& site, const Portion& portion) {
    by_attribution[static_cast<size_t>(site.attribution)] += portion;
    if (site.variable != nullptr) with_variable += portion;
    if (site.array != nullptr) with_array += portion;
    if (site.allocation != nullptr) with_allocation += portion;
    if (site.mapping != nullptr) with_mapping += portion;
  }

  void Merge(const Coverage& other) {
    for (size_t i = 0; i < kAttributionCount; ++i) by_attribution[i] += other.by_attribution[i];
    with_variable += other.with_variable;
    with_array += other.with_array;
    with_allocation += other.with_allocation;
    with_mapping += other.with_mapping;
  }

  std::array<Portion, kAttributionCount> by_attribution;
  Portion with_variable;
  Portion with_array;
  Portion with_allocation;
  Portion with_mapping;
};

}  // namespace internal

// The samples that share their keys. `site` and `thread` are those of the earliest.
struct Group : internal::Subject {
  // In the memory view, the level with most of the miss latency, and its share of that.
  std::optional<std::pair<Level, double>> MainLevel() const;
  // Those that its keys tell. Key::kMember also tells the type, Key::kVariable the mapping, and
  // both the array.
  DataNames data() const;

  Tally tally;
  KeySet keys = {};
  // These are of the memory view. A store that misses has no latency.
  std::vector<double> latency_by_level = {};
  std::vector<uint64_t> samples_by_level = {};
  uint64_t store_misses = 0;
};

namespace internal {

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

// What few queries keep of a group, such as the code that its samples went to or came from.
template <typename Target, typename Caller>
struct Relatives {
  std::map<Target, uint64_t> targets;
  std::map<Caller, Portion> callers;
  Portion self;
  Moments moments;  // With Query::measure.
};

// All the samples of a view together.
struct ViewTotals {
  explicit ViewTotals(View view)
      : by_level(view == View::kMemory ? kLevelCount : 1,
                 Tally(view, Histogram::Precision::kExact)) {}

  void Merge(const ViewTotals& other);

  std::vector<Tally> by_level;  // Any view but that of memory has one.
  std::array<uint64_t, kLevelCount> store_misses = {};
  Coverage coverage;  // With a key of data.
  Moments moments;    // With Query::measure.
};

// What one event gave one query. Groups lie in shards by their ids, so that several threads can
// merge.
struct ViewSums {
  struct alignas(64) Shard {
    absl::flat_hash_map<GroupId, uint32_t> numbers;
    std::vector<Group> groups;
    // By a group's number.
    std::vector<LevelSums> levels;
    std::map<size_t, Relatives<const NamedSite*, const Function*>> relatives;
  };

  ViewSums(View view, EventKind kind)
      : event(std::move(kind)), total(view, Histogram::Precision::kExact), totals(view) {}

  EventKind event;
  Tally total;
  ViewTotals totals;
  std::vector<Shard> shards;
};

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_VIEW_SUMS_H_
