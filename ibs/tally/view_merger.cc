#include "pmukit/ibs/tally/view_merger.h"

#include <algorithm>
#include <optional>

#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::RunInParallel;

// Starting threads costs more than merging fewer.
constexpr size_t kFewestPartsForThreads = 2048;
constexpr size_t kPrefetchDistance = 8;

}  // namespace

ViewMerger::ViewMerger(ViewResult& result, size_t shards, Namer& namer, DataNamer& data_namer)
    : result_(result),
      namer_(namer),
      data_namer_(data_namer),
      keys_(KeysOf(result.query())),
      shards_(shards) {
  if (!result.query().also_by.empty()) pairs_ = std::make_unique<decltype(pairs_)::element_type>();
  result_.shards_.resize(shards);
}

void ViewMerger::ListKeyPlaces(const Input& input, std::vector<KnownPlace*>& places) {
  for (const auto& relatives : input.tally->relatives_) {
    for (const auto& [target, count] : relatives.targets) places.push_back(input.places[target]);
  }
  if (!input.tally->keys_.Meets(kNameKeys)) return;
  const std::vector<uint32_t>& by_place = input.tally->part_by_index_;
  for (size_t place = 0; place < by_place.size(); ++place) {
    if (by_place[place] != ViewTally::kNoPart) places.push_back(input.places[place]);
  }
  if (input.tally->by_place_alone_) return;
  for (const ViewTally::Part& part : input.tally->parts_)
    places.push_back(input.places[part.place]);
}

// Only what the keys tell of a part's data. Types go by name, so that two builds can be compared.
const DataSite* ViewMerger::DataOf(const ViewTally& tally, uint32_t number) {
  const DataSite& whole = *tally.data_[number];
  DataSite told;
  if (keys_.Meets({Key::kVariable, Key::kMapping})) told.mapping = whole.mapping;
  if (keys_.Has(Key::kVariable)) told.variable = whole.variable;
  if (keys_.Has(Key::kMember)) told.member = whole.member;
  if (keys_.Meets(kTypeKeys)) {
    told.type_name = whole.type_name;
    told.attribution = whole.attribution;
  }
  return data_namer_.Intern(told);
}

ViewMerger::GroupKey ViewMerger::KeyOf(const Input& input, uint32_t number) {
  GroupKey key = KeyOf(input, number, *result_.query_.by);
  if (!pairs_) return key;
  for (const Key by : kAllKeys) {
    if (result_.query_.also_by.Has(by))
      key = {pairs_->Intern(std::pair(key, KeyOf(input, number, by))), 0};
  }
  return key;
}

ViewMerger::GroupKey ViewMerger::KeyOf(const Input& input, uint32_t number, Key by) {
  const ViewTally::Part& part = input.tally->parts_[number];
  KnownPlace& known = *input.places[part.place];
  const Thread& thread = (*input.threads)[part.thread];
  switch (by) {
    case Key::kSymbol:
      return {known.function, 0};
    case Key::kLine:  // Code without lines is grouped by its function.
      return {known.function, reinterpret_cast<uintptr_t>(known.line)};
    case Key::kAddress:
      return {namer_.SiteOf(known), 0};
    case Key::kBinary:
      return {namer_.names().Intern(PathOf(known.place.binary)), 0};
    case Key::kProcess:
      return {thread.process_name, thread.pid};
    case Key::kThread:
      return {thread.name, thread.tid};
    case Key::kCpu:
      return {nullptr, input.tally->numbers_[number].cpu};
    case Key::kType:
    case Key::kMember:
    case Key::kVariable:
    case Key::kMapping:
      return {DataOf(*input.tally, number), 0};
    case Key::kPage:
      break;
  }
  return {nullptr, input.tally->numbers_[number].page};
}

std::vector<std::vector<ViewMerger::Keyed>> ViewMerger::PartsByShard(const Input& input) {
  const auto& parts = input.tally->parts_;
  std::vector<std::vector<Keyed>> by_shard(shards_.size());
  for (std::vector<Keyed>& some : by_shard) some.reserve(parts.size() / shards_.size() * 9 / 8);
  for (uint32_t i = 0; i < parts.size(); ++i) {
    if (i + kPrefetchDistance < parts.size()) {
      __builtin_prefetch(&input.places[parts[i + kPrefetchDistance].place]->function);
    }
    const GroupKey key = KeyOf(input, i);
    by_shard[(absl::HashOf(key) >> 32) * shards_.size() >> 32].push_back({key, i});
  }
  return by_shard;
}

void ViewMerger::MergeLevels(const LevelSums& part, size_t shard, uint32_t group) {
  std::vector<LevelSums>& levels = shards_[shard].latencies;
  levels.resize(result_.shards_[shard].groups.size());
  for (const LevelSums::Sum& sum : part.sums()) levels[group].Add(sum);
  Group& shown = result_.shards_[shard].groups[group];
  shown.store_misses += part.store_misses;
  shown.samples_by_level.resize(kLevelCount);
  const bool is_timed = shown.tally.histogram(Latency::kDcMiss).count() != 0;
  if (is_timed) shown.latency_by_level.resize(kLevelCount);
  for (const auto& [latency, samples, level] : levels[group].sums()) {
    shown.samples_by_level[static_cast<size_t>(level)] = samples;
    if (is_timed) shown.latency_by_level[static_cast<size_t>(level)] = static_cast<double>(latency);
  }
}

void ViewMerger::MergeParts(const Input& input, std::span<const Keyed> parts, size_t shard) {
  ViewTally& tally = *input.tally;
  auto& [groups, relatives] = result_.shards_[shard];
  auto& [groups_by_key, latencies, firsts] = shards_[shard];
  const size_t older = groups.size() - firsts.size();
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i + kPrefetchDistance < parts.size()) {
      groups_by_key.prefetch(parts[i + kPrefetchDistance].key);
      __builtin_prefetch(&tally.parts_[parts[i + kPrefetchDistance].part]);
    }
    const uint32_t number = parts[i].part;
    const ViewTally::Part& part = tally.parts_[number];
    const First first = {part.first, input.places[part.place], (*input.threads)[part.thread]};
    const auto [entry, is_new] = groups_by_key.try_emplace(parts[i].key, groups.size());
    const uint32_t group = entry->second;
    if (is_new) {
      const auto known = [](uint64_t one) {
        return one != ViewTally::kNoNumber ? std::optional(one) : std::nullopt;
      };
      const auto [cpu, page] =
          tally.numbers_.empty() ? ViewTally::Numbers() : tally.numbers_[number];
      groups.push_back({.site = nullptr,
                        .thread = nullptr,
                        .number = known(keys_.Has(Key::kPage) ? page : cpu),
                        .tally = tally.TakeTally(number),
                        .cpu = known(cpu),
                        .data_site = tally.data_.empty() ? nullptr : DataOf(tally, number)});
      firsts.push_back(first);
    } else {
      groups[group].tally.Merge(tally.TakeTally(number));
      if (group >= older && first.moment < firsts[group - older].moment)
        firsts[group - older] = first;
    }
    if (!tally.latencies_.empty()) MergeLevels(tally.latencies_[number], shard, group);
    if (tally.relatives_.empty()) continue;
    const auto& [targets, callers, self, moments] = tally.relatives_[number];
    if (moments.count() != 0) relatives[group].moments.Merge(moments);
    for (const auto& [target, count] : targets)
      relatives[group].targets[namer_.SiteOf(*input.places[target])] += count;
    for (const auto& [caller, portion] : callers)
      relatives[group].callers[input.places[caller]->function] += portion;
    if (self.samples != 0) relatives[group].self += self;
  }
}

absl::Status ViewMerger::Merge(std::span<const Input> inputs, size_t jobs) {
  size_t parts = 0;
  for (const Input& input : inputs) {
    const std::vector<Tally>& totals = input.tally->totals_;
    for (const Tally& total : totals) result_.total_.Merge(total);
    for (size_t i = 0; i < result_.levels_.size(); ++i) result_.levels_[i].Merge(totals[i]);
    for (size_t i = 0; i < kLevelCount; ++i)
      result_.store_misses_[i] += input.tally->store_misses_[i];
    result_.total_moments_.Merge(input.tally->total_moments_);
    result_.coverage_.Merge(input.tally->coverage_);
    parts += input.tally->size();
  }
  if (parts < kFewestPartsForThreads) jobs = 1;
  std::vector<std::vector<std::vector<Keyed>>> keyed(inputs.size());  // By input, then by shard.
  PMUKIT_RETURN_IF_ERROR(
      RunInParallel(jobs, inputs.size(), [&](size_t i) { keyed[i] = PartsByShard(inputs[i]); }));
  PMUKIT_RETURN_IF_ERROR(RunInParallel(jobs, shards_.size(), [&](size_t shard) {
    std::vector<Group>& groups = result_.shards_[shard].groups;
    size_t most = 0;
    for (const auto& by_shard : keyed) most = std::max(most, by_shard[shard].size());
    if (groups.empty()) {  // Room that is never touched costs no memory.
      groups.reserve(most);
      shards_[shard].firsts.reserve(most);
    }
    for (size_t i = 0; i < inputs.size(); ++i) MergeParts(inputs[i], keyed[i][shard], shard);
  }));
  return RunInParallel(jobs, inputs.size(),
                       [&](size_t i) { *inputs[i].tally = ViewTally(result_.query_); });
}

void ViewMerger::ListFirstPlaces(std::vector<KnownPlace*>& places) const {
  if (keys_.Meets(kNameKeys)) return;
  for (const Shard& shard : shards_) {
    for (const First& first : shard.firsts) places.push_back(first.place);
  }
}

absl::Status ViewMerger::EndCapture(size_t jobs) {
  if (shards_.front().firsts.size() * shards_.size() < kFewestPartsForThreads) jobs = 1;
  return RunInParallel(jobs, shards_.size(), [&](size_t shard) {
    const std::vector<First> firsts = std::exchange(shards_[shard].firsts, {});
    const std::span<Group> groups = std::span(result_.shards_[shard].groups).last(firsts.size());
    const Thread* thread = nullptr;
    for (size_t i = 0; i < firsts.size(); ++i) {
      if (i + kPrefetchDistance < firsts.size())
        __builtin_prefetch(firsts[i + kPrefetchDistance].place);
      if (thread == nullptr || internal::KeyOf(*thread) != internal::KeyOf(firsts[i].thread)) {
        thread = namer_.names().Intern(firsts[i].thread);
      }
      groups[i].site = namer_.SiteOf(*firsts[i].place);
      groups[i].thread = thread;
    }
  });
}

void ViewMerger::DropUnfinished() {
  for (auto& [groups, relatives] : result_.shards_) {
    while (!groups.empty() && groups.back().thread == nullptr) groups.pop_back();
  }
}

}  // namespace pmukit::ibs::internal
