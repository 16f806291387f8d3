#include "pmukit/ibs/analysis/view_result.h"

#include <algorithm>
#include <tuple>

namespace pmukit::ibs {
namespace {

using enum Histogram::Precision;

constexpr uint64_t kPageBytes = 4096;
constexpr uint64_t kNone = UINT64_MAX;

// What a view ranks its groups by, before their samples.
double CostOf(View view, const Tally& tally) {
  if (view == View::kSamples) return tally.weight();
  if (view == View::kTlb || view == View::kBranches || view == View::kSharing) {
    return tally.weight(FlagsOf(view).front());
  }
  return tally.weighted_latency();
}

// It orders groups of equal cost, whichever sample came first.
std::tuple<uint64_t, std::string_view, std::string_view> KeyOf(const Group& group, Key by) {
  const Site& site = *group.site;
  if (by == Key::kProcess) return {group.thread->pid, *group.thread->process_name, ""};
  if (by == Key::kThread) return {group.thread->tid, *group.thread->name, ""};
  if (by == Key::kBinary) return {0, *site.function->binary, ""};
  if (by >= Key::kCpu) return {group.number.value_or(kNone), "", ""};
  return {by == Key::kAddress ? site.address : 0, *site.function->name,
          by == Key::kLine && site.line != nullptr ? *site.line : *site.function->binary};
}

}  // namespace

std::optional<std::pair<Level, double>> Group::MainLevel() const {
  const auto most = std::ranges::max_element(latency_by_level);
  if (most == latency_by_level.end() || *most == 0) return std::nullopt;
  return std::pair(static_cast<Level>(most - latency_by_level.begin()),
                   *most / tally.weighted_latency());
}

ViewResult::ViewResult(Query query)
    : query_(query),
      total_(query.view, kExact),
      levels_(query.view == View::kMemory ? kLevelCount : 0, total_),
      recent_(query.by ? 1 << kRecentBits : 0) {}

size_t ViewResult::GroupOf(const internal::Located& sample, const internal::Facts& facts) {
  const Site& site = *sample.site;
  const Thread& thread = *sample.thread;
  GroupKey key = {nullptr, kNone};
  switch (*query_.by) {
    case Key::kSymbol:
      key.first = site.function;
      break;
    case Key::kLine:  // Code without lines is grouped by its function.
      key = {site.function, reinterpret_cast<uintptr_t>(site.line)};
      break;
    case Key::kAddress:
      key.first = &site;
      break;
    case Key::kBinary:
      key.first = site.function->binary;
      break;
    case Key::kProcess:
      key = {thread.process_name, thread.pid};
      break;
    case Key::kThread:
      key = {thread.name, thread.tid};
      break;
    case Key::kCpu:
      if (const std::optional<uint32_t> cpu = perfdata::Sample(*sample.raw->record).cpu()) {
        key.second = *cpu;
      }
      break;
    case Key::kPage:
      if (facts.address != 0) key = {nullptr, facts.address / kPageBytes * kPageBytes};
      break;
  }
  Recent& recent =
      recent_[((reinterpret_cast<uintptr_t>(key.first) + key.second) * 0x9e3779b97f4a7c15) >>
              (64 - kRecentBits)];
  if (recent.key != key) recent = {key, FindGroup(key, sample)};
  return recent.index;
}

[[gnu::noinline]] size_t ViewResult::FindGroup(GroupKey key, const internal::Located& sample) {
  const auto [entry, is_new] = group_indexes_.try_emplace(key, groups_.size());
  if (is_new) {
    const bool numbered = query_.by >= Key::kCpu && key.second != kNone;
    groups_.push_back({sample.site, sample.thread,
                       numbered ? std::optional(key.second) : std::nullopt,
                       Tally(query_.view, kRounded)});
  }
  return entry->second;
}

template <View kView>
[[gnu::flatten]] void ViewResult::AddAll(const internal::LocatedBatch& batch,
                                         std::span<const internal::Facts> all_facts) {
  for (size_t i = 0; i < all_facts.size(); ++i) {
    const internal::Facts& facts = all_facts[i];
    if (!facts.IsIn(kView)) continue;
    const internal::Located& sample = batch.samples[i];
    const auto weight = static_cast<double>(sample.period);
    total_.Add<kView>(facts, weight);
    if (kView == View::kMemory) levels_[static_cast<size_t>(facts.level)].Add<kView>(facts, weight);
    if (!query_.by) continue;
    const size_t index = GroupOf(sample, facts);
    Group& group = groups_[index];
    group.tally.Add<kView>(facts, weight);
    if (const std::optional<uint32_t> latency = facts.Get(Latency::kDcMiss);
        latency && kView == View::kMemory) {
      group.latency_by_level.resize(kLevelCount);
      group.latency_by_level[static_cast<size_t>(facts.level)] += weight * *latency;
    }
    if (kView == View::kBranches && sample.more_count != 0) {
      ++targets_[index][batch.MoreOf(sample).front()];
    }
  }
}

void ViewResult::Add(const internal::LocatedBatch& batch, std::span<const internal::Facts> facts) {
  using enum View;
  constexpr decltype(&ViewResult::Add) kByView[] = {
      &ViewResult::AddAll<kMemory>, &ViewResult::AddAll<kTlb>,   &ViewResult::AddAll<kBranches>,
      &ViewResult::AddAll<kOps>,    &ViewResult::AddAll<kFetch>, &ViewResult::AddAll<kSharing>,
      &ViewResult::AddAll<kSamples>};
  // Named first, since g++ 12's UBSan misreads the index inside a call.
  const auto add = kByView[static_cast<size_t>(query_.view)];
  (this->*add)(batch, facts);
}

std::vector<const Group*> ViewResult::Top(size_t most) const {
  std::vector<const Group*> top(groups_.size());
  std::ranges::transform(groups_, top.begin(), [](const Group& group) { return &group; });
  const auto end = top.begin() + static_cast<ptrdiff_t>(std::min(most, top.size()));
  std::ranges::partial_sort(top, end, {}, [&](const Group* group) {
    return std::tuple(-CostOf(query_.view, group->tally), ~group->tally.samples(),
                      KeyOf(*group, *query_.by));
  });
  top.erase(end, top.end());
  return top;
}

std::vector<std::pair<const Site*, uint64_t>> ViewResult::TargetsOf(const Group& group) const {
  const auto counted = targets_.find(&group - groups_.data());
  if (counted == targets_.end()) return {};
  std::vector<std::pair<const Site*, uint64_t>> targets(counted->second.begin(),
                                                        counted->second.end());
  std::ranges::sort(targets, {}, [](const auto& one) {
    return std::tuple(~one.second, one.first->address,
                      std::string_view(*one.first->function->name));
  });
  return targets;
}

}  // namespace pmukit::ibs
