#ifndef PMUKIT_IBS_PROFILE_VIEW_RESULT_H_
#define PMUKIT_IBS_PROFILE_VIEW_RESULT_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/ibs/profile/query.h"
#include "pmukit/ibs/profile/view_sums.h"

namespace pmukit::ibs {

struct Caller {
  const Function* function;
  uint64_t samples;
  // Of what the view ranks the group by, such as its miss latency. Absent if it has none of that.
  std::optional<double> share;
};

// The answer to one query. Periods of different events are never added, so it is that of one event:
// the first that has latencies for the view, or else samples. Beside IBS, a clock serves the
// samples view, and IBS the others.
class ViewResult {
 public:
  explicit ViewResult(Query query) : query_(query), none_(query.view, {}) {}

  Query query() const { return query_; }
  const internal::EventKind& event() const { return sums().event; }
  // The names of those that are left out.
  std::vector<std::string> OtherEvents() const;

  const Tally& total() const { return sums().total; }
  // These two are of the memory view.
  const Tally& OfLevel(Level level) const {
    return sums().totals.by_level[static_cast<size_t>(level)];
  }
  uint64_t StoreMissesOf(Level level) const {
    return sums().totals.store_misses[static_cast<size_t>(level)];
  }
  // With a key of data: how much of it has names.
  const internal::Coverage& coverage() const { return sums().totals.coverage; }

  // In the memory and sharing views of a capture with a clock: the share of all its time that went
  // into those waits. Filters on code or data do not change what it is a share of.
  // It is not known if most of the code could not be read.
  std::optional<double> time_share() const;
  // These two are null unless a clock's waits were judged.
  const internal::ClockTime* clock_time() const;
  const internal::ViewSums* clock() const;
  std::optional<double> TimeShareOf(const Group& group) const;
  // What the view ranks by, of some of its samples.
  double CostOf(const Tally& tally) const;

  size_t group_count() const;
  // Up to `most` groups, the costliest first. They live until more samples are added.
  std::vector<const Group*> Top(size_t most) const;
  std::vector<const Group*> Top(size_t most, absl::FunctionRef<bool(const Group&)> is_wanted) const;

  // In the branches view: where the group's taken branches went, and how often, the most frequent
  // first.
  std::vector<std::pair<const Site*, uint64_t>> TargetsOf(const Group& group) const;
  // With Query::callers: the functions that called the group's code, the costliest first.
  std::vector<Caller> CallersOf(const Group& group) const;
  // With Query::children: the share of the view's whole cost that fell on the group's own code.
  std::optional<double> SelfShareOf(const Group& group) const;

  // With Query::measure: the group's, and what tells its sampling error. A rate or a mean of
  // nothing has none.
  std::optional<double> MeasureOf(const Group& group) const;
  const internal::Moments& MomentsOf(const Group& group) const {
    return RelativesOf(group).moments;
  }
  const internal::Moments& total_moments() const { return sums().totals.moments; }

  // For whoever adds samples, and then has the event chosen again.
  internal::ViewSums& SumsOf(const internal::EventKind& event);
  void AddTime(uint32_t clock, const internal::ClockTime& time);
  void ChooseEvent();

 private:
  using Relatives = internal::Relatives<const internal::NamedSite*, const Function*>;

  const internal::ViewSums& sums() const { return chosen_ ? by_event_.at(*chosen_) : none_; }
  const Relatives& RelativesOf(const Group& group) const;

  Query query_;
  internal::ViewSums none_;
  std::map<uint32_t, internal::ViewSums> by_event_;
  std::optional<uint32_t> chosen_;
  std::map<uint32_t, internal::ClockTime> times_;  // By clock.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_VIEW_RESULT_H_
