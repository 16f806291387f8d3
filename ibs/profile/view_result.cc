#include "pmukit/ibs/profile/view_result.h"

#include <algorithm>
#include <tuple>

namespace pmukit::ibs {
namespace {

bool AreClockAndIbs(const internal::EventKind& a, const internal::EventKind& b) {
  return (a.is_clock && b.is_ibs) || (a.is_ibs && b.is_clock);
}

}  // namespace

internal::ViewSums& ViewResult::SumsOf(const internal::EventKind& event) {
  return by_event_.try_emplace(event.id, query_.view, event).first->second;
}

void ViewResult::AddTime(uint32_t clock, const internal::ClockTime& time) {
  if (internal::IsOfMemory(query_.view)) times_[clock] += time;
}

void ViewResult::ChooseEvent() {
  chosen_.reset();
  for (const auto& [id, one] : by_event_) {
    const bool is_better =
        query_.view == View::kSamples
            ? event().is_ibs && one.event.is_clock
            : total().weighted_latency() == 0 &&
                  (one.total.weighted_latency() > 0 || (event().is_clock && !one.event.is_clock));
    if (one.total.samples() != 0 && (!chosen_ || is_better)) chosen_ = id;
  }
  // That nothing waited is an answer too.
  const auto has_ibs = [](const auto& one) { return one.second.event.is_ibs; };
  if (!chosen_ && clock() != nullptr && std::ranges::none_of(by_event_, has_ibs)) {
    chosen_ = clock()->event.id;
  }
}

std::vector<std::string> ViewResult::OtherEvents() const {
  std::vector<std::string> names;
  for (const auto& [id, one] : by_event_) {
    if (id != chosen_ && one.total.samples() != 0 && !AreClockAndIbs(one.event, event())) {
      names.push_back(one.event.name);
    }
  }
  return names;
}

const internal::ViewSums* ViewResult::clock() const {
  if (chosen_ && times_.contains(*chosen_)) return &sums();
  const auto found = times_.empty() ? by_event_.end() : by_event_.find(times_.begin()->first);
  // Beside IBS, the clock is not asked about sharing.
  const bool serves = found != by_event_.end() && (query_.view == View::kMemory || !chosen_);
  return serves ? &found->second : nullptr;
}

const internal::ClockTime* ViewResult::clock_time() const {
  const internal::ViewSums* const waits = clock();
  if (waits == nullptr || (!chosen_ && query_.view == View::kSharing)) return nullptr;
  return &times_.at(waits->event.id);
}

std::optional<double> ViewResult::time_share() const {
  const internal::ClockTime* const time = clock_time();
  if (time == nullptr ||
      2 * (time->without_code + time->without_address) > time->all - time->in_kernel)
    return std::nullopt;
  return internal::Share(clock()->total.weight(), time->all);
}

std::optional<double> ViewResult::TimeShareOf(const Group& group) const {
  const internal::ViewSums* const waits = clock();
  if (waits == nullptr) return std::nullopt;
  const internal::Weight time = times_.at(waits->event.id).all;
  if (waits == &sums()) return internal::Share(group.tally.weight(), time);
  const internal::GroupId id = internal::GroupIds(query_.by).Of(group);
  for (const auto& shard : waits->shards) {
    if (const auto found = shard.numbers.find(id); found != shard.numbers.end()) {
      return internal::Share(shard.groups[found->second].tally.weight(), time);
    }
  }
  return 0;
}

double ViewResult::CostOf(const Tally& tally) const {
  if (query_.view == View::kSamples || event().is_clock) return tally.weight();
  if (internal::RanksByFlag(query_.view)) return tally.weight(FlagsOf(query_.view).front());
  return tally.weighted_latency();
}

size_t ViewResult::group_count() const {
  size_t count = 0;
  for (const auto& shard : sums().shards) count += shard.groups.size();
  return count;
}

std::vector<const Group*> ViewResult::Top(size_t most) const {
  return Top(most, [](const Group&) { return true; });
}

std::vector<const Group*> ViewResult::Top(size_t most,
                                          absl::FunctionRef<bool(const Group&)> is_wanted) const {
  struct Ranked {
    double cost;
    uint64_t samples;
    const Group* group;
  };
  std::vector<Ranked> ranked;
  ranked.reserve(group_count());
  for (const auto& shard : sums().shards) {
    for (const Group& group : shard.groups) {
      if (!is_wanted(group)) continue;
      const double cost = query_.measure ? MeasureOf(group).value_or(-1) : CostOf(group.tally);
      ranked.push_back({cost, group.tally.samples(), &group});
    }
  }
  std::vector<const Group*> top(std::min(most, ranked.size()));
  const auto end = ranked.begin() + static_cast<ptrdiff_t>(top.size());
  const internal::GroupIds ids(query_.by);
  const auto comes_first = [&](const Ranked& a, const Ranked& b) {
    if (a.cost != b.cost) return a.cost > b.cost;
    if (a.samples != b.samples) return a.samples > b.samples;
    return ids.ComesFirst(*a.group, *b.group);
  };
  if (end == ranked.end()) {
    std::sort(ranked.begin(), end, comes_first);
  } else {
    std::partial_sort(ranked.begin(), end, ranked.end(), comes_first);
  }
  std::transform(ranked.begin(), end, top.begin(), [](const Ranked& one) { return one.group; });
  return top;
}

const ViewResult::Relatives& ViewResult::RelativesOf(const Group& group) const {
  static const Relatives& kNone = *new Relatives();
  for (const auto& [numbers, groups, levels, relatives] : sums().shards) {
    if (std::less()(&group, groups.data()) || !std::less()(&group, groups.data() + groups.size()))
      continue;
    if (const auto found = relatives.find(&group - groups.data()); found != relatives.end())
      return found->second;
  }
  return kNone;
}

std::vector<Caller> ViewResult::CallersOf(const Group& group) const {
  std::vector<Caller> callers;
  for (const auto& [function, portion] : RelativesOf(group).callers) {
    callers.push_back(
        {function, portion.samples, internal::Share(portion.cost, CostOf(group.tally))});
  }
  std::ranges::sort(callers, [](const Caller& a, const Caller& b) {
    return std::tie(b.share, b.samples, *a.function->name, *a.function->binary) <
           std::tie(a.share, a.samples, *b.function->name, *b.function->binary);
  });
  return callers;
}

std::optional<double> ViewResult::MeasureOf(const Group& group) const {
  if (!query_.measure || (event().is_clock && !internal::IsKnownToClock(*query_.measure))) {
    return std::nullopt;
  }
  return MomentsOf(group).Value(*query_.measure);
}

std::optional<double> ViewResult::SelfShareOf(const Group& group) const {
  return internal::Share(RelativesOf(group).self.cost, CostOf(total()));
}

std::vector<std::pair<const Site*, uint64_t>> ViewResult::TargetsOf(const Group& group) const {
  const auto& counts = RelativesOf(group).targets;
  std::vector<std::pair<const internal::NamedSite*, uint64_t>> targets(counts.begin(),
                                                                       counts.end());
  std::ranges::sort(targets, {}, [order = internal::RowOf(Key::kAddress).order](const auto& one) {
    return std::pair(~one.second, order({one.first}));
  });
  return {targets.begin(), targets.end()};
}

}  // namespace pmukit::ibs
