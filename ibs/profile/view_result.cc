#include "pmukit/ibs/profile/view_result.h"

#include <algorithm>
#include <tuple>

namespace pmukit::ibs {
namespace {

// What a view ranks its groups by, before their samples.
double CostOf(View view, const Tally& tally) {
  if (view == View::kSamples) return tally.weight();
  if (internal::RanksByFlag(view)) {
    return tally.weight(FlagsOf(view).front());
  }
  return tally.weighted_latency();
}

}  // namespace

internal::ViewSums& ViewResult::SumsOf(const internal::EventKind& event) {
  return by_event_.try_emplace(event.id, query_.view, event).first->second;
}

void ViewResult::ChooseEvent() {
  chosen_.reset();
  for (const auto& [id, one] : by_event_) {
    const bool is_better = total().weighted_latency() == 0 && one.total.weighted_latency() > 0;
    if (one.total.samples() != 0 && (!chosen_ || is_better)) chosen_ = id;
  }
}

std::vector<std::string> ViewResult::OtherEvents() const {
  std::vector<std::string> names;
  for (const auto& [id, one] : by_event_) {
    if (id != chosen_ && one.total.samples() != 0) names.push_back(one.event.name);
  }
  return names;
}

size_t ViewResult::group_count() const {
  size_t count = 0;
  for (const auto& shard : sums().shards) count += shard.groups.size();
  return count;
}

std::vector<const Group*> ViewResult::Top(size_t most) const {
  struct Ranked {
    double cost;
    uint64_t samples;
    const Group* group;
  };
  std::vector<Ranked> ranked;
  ranked.reserve(group_count());
  for (const auto& shard : sums().shards) {
    for (const Group& group : shard.groups) {
      const double cost =
          query_.measure ? MeasureOf(group).value_or(-1) : CostOf(query_.view, group.tally);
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
    callers.push_back({function, portion.samples,
                       internal::Share(portion.cost, CostOf(query_.view, group.tally))});
  }
  std::ranges::sort(callers, [](const Caller& a, const Caller& b) {
    return std::tie(b.share, b.samples, *a.function->name, *a.function->binary) <
           std::tie(a.share, a.samples, *b.function->name, *b.function->binary);
  });
  return callers;
}

std::optional<double> ViewResult::MeasureOf(const Group& group) const {
  return query_.measure ? MomentsOf(group).Value(*query_.measure) : std::nullopt;
}

std::optional<double> ViewResult::SelfShareOf(const Group& group) const {
  return internal::Share(RelativesOf(group).self.cost, CostOf(query_.view, total()));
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
