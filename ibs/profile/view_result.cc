#include "pmukit/ibs/profile/view_result.h"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "pmukit/ibs/symbols/place.h"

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

std::optional<double> ShareOf(const internal::Portion& portion, double whole) {
  return whole > 0 ? std::optional(static_cast<double>(portion.cost) / whole) : std::nullopt;
}

using SortKey =
    std::tuple<uint64_t, std::string_view, std::string_view, std::string_view, uint64_t>;

std::string_view LineOr(const Site& site, std::string_view otherwise) {
  return site.line != nullptr ? *site.line : otherwise;
}

SortKey KeyOf(const Site& site) {
  return {site.address, *site.function->name, *site.function->binary, LineOr(site, ""),
          static_cast<const internal::NamedSite&>(site).offset};
}

std::string_view TextOf(const std::string* name) {
  return name != nullptr ? std::string_view(*name) : "";
}

SortKey KeyOf(const internal::DataSite& data) {
  return {static_cast<uint64_t>(data.attribution), TextOf(data.type_name), TextOf(data.member),
          TextOf(data.variable), 0};
}

// No two groups have the same, so their order does not depend on which worker came first.
SortKey KeyOf(const Group& group, Key by) {
  const Thread& thread = *group.thread;
  const std::string_view binary = *group.site->function->binary;
  if (by == Key::kAddress) return KeyOf(*group.site);
  if (by == Key::kMapping) return {0, TextOf(group.data_site->mapping), "", "", 0};
  if (by == Key::kVariable) {
    return {0, TextOf(group.data_site->variable), TextOf(group.data_site->mapping), "", 0};
  }
  if (by == Key::kType || by == Key::kMember) return KeyOf(*group.data_site);
  if (by == Key::kProcess) return {thread.pid, *thread.process_name, "", "", 0};
  if (by == Key::kThread) return {thread.tid, *thread.name, "", "", 0};
  if (by == Key::kBinary) return {0, binary, "", "", 0};
  if (by == Key::kCpu) return {group.cpu ? *group.cpu : UINT64_MAX, "", "", "", 0};
  if (by == Key::kPage) return {group.number.value_or(UINT64_MAX), "", "", "", 0};
  return {0, *group.site->function->name, by == Key::kLine ? LineOr(*group.site, binary) : binary,
          binary, 0};
}

}  // namespace

std::optional<std::pair<Level, double>> Group::MainLevel() const {
  const auto most = std::ranges::max_element(latency_by_level);
  if (most == latency_by_level.end() || *most == 0) return std::nullopt;
  return std::pair(static_cast<Level>(most - latency_by_level.begin()),
                   *most / tally.weighted_latency());
}

DataNames Group::data() const { return internal::NamesOf(data_site); }

ViewResult::ViewResult(Query query, internal::EventKind event)
    : query_(query),
      event_(std::move(event)),
      total_(query.view, Histogram::Precision::kExact),
      levels_(query.view == View::kMemory ? kLevelCount : 0, total_) {}

size_t ViewResult::group_count() const {
  size_t count = 0;
  for (const Shard& shard : shards_) count += shard.groups.size();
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
  for (const Shard& shard : shards_) {
    for (const Group& group : shard.groups) {
      const double cost =
          query_.measure ? MeasureOf(group).value_or(-1) : CostOf(query_.view, group.tally);
      ranked.push_back({cost, group.tally.samples(), &group});
    }
  }
  std::vector<const Group*> top(std::min(most, ranked.size()));
  const auto end = ranked.begin() + static_cast<ptrdiff_t>(top.size());
  const KeySet keys = internal::KeysOf(query_);
  const auto comes_first = [&](const Ranked& a, const Ranked& b) {
    if (a.cost != b.cost) return a.cost > b.cost;
    if (a.samples != b.samples) return a.samples > b.samples;
    for (const Key by : internal::kAllKeys) {
      if (!keys.Has(by)) continue;
      if (const auto order = KeyOf(*a.group, by) <=> KeyOf(*b.group, by); order != 0)
        return order < 0;
    }
    return false;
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
  for (const auto& [groups, relatives] : shards_) {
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
        {function, portion.samples, ShareOf(portion, CostOf(query_.view, group.tally))});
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
  return ShareOf(RelativesOf(group).self, CostOf(query_.view, total_));
}

std::vector<std::pair<const Site*, uint64_t>> ViewResult::TargetsOf(const Group& group) const {
  const std::map<const Site*, uint64_t>& counts = RelativesOf(group).targets;
  std::vector<std::pair<const Site*, uint64_t>> targets(counts.begin(), counts.end());
  std::ranges::sort(targets, [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : KeyOf(*a.first) < KeyOf(*b.first);
  });
  return targets;
}

}  // namespace pmukit::ibs
