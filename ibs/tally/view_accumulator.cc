#include <algorithm>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/hash/hash.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/tally/accumulators.h"
#include "pmukit/ibs/tally/view_tally.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::RunInParallel;

// Starting threads costs more than merging fewer.
constexpr size_t kFewestPartsForThreads = 2048;
constexpr size_t kPrefetchDistance = 16;

}  // namespace

// Makes the groups of one event from the parts of workers' tallies.
class ViewMerger {
 public:
  struct Input {
    ViewTally* tally;
    const Worker* worker;
  };

  ViewMerger(ViewSums& sums, Query query, size_t shards, Namer& namer)
      : sums_(sums), query_(query), namer_(namer), locks_(std::max(sums.shards.size(), shards)) {
    sums_.shards.resize(locks_.size());
    firsts_.resize(locks_.size());
  }
  ViewMerger(const ViewMerger&) = delete;
  ViewMerger& operator=(const ViewMerger&) = delete;

  // After a failure, some groups have no site.
  ~ViewMerger() {
    for (ViewSums::Shard& shard : sums_.shards) {
      while (!shard.groups.empty() && shard.groups.back().thread == nullptr)
        shard.groups.pop_back();
    }
  }

  static void ListPlaces(const ViewTally& tally, std::span<KnownPlace* const> known,
                         std::vector<KnownPlace*>& places) {
    for (const auto& relatives : tally.relatives_) {
      for (const auto& [target, count] : relatives.targets) places.push_back(known[target]);
    }
    if (!tally.Has(Stage::kFunction)) return;
    for (size_t place = 0; place < tally.part_by_index_.size(); ++place) {
      if (tally.part_by_index_[place] != ViewTally::kNoPart) places.push_back(known[place]);
    }
    if (tally.by_place_alone_) return;
    for (size_t i = 0; i < tally.size(); ++i) places.push_back(known[tally.parts_[i].place]);
  }

  // It empties the tallies. Several workers may merge their own at once.
  absl::Status Merge(std::span<const Input> inputs, size_t jobs) {
    size_t parts = 0;
    for (const Input& input : inputs) {
      const std::lock_guard lock(totals_lock_);
      for (const Tally& total : input.tally->totals_.by_level) sums_.total.Merge(total);
      sums_.totals.Merge(input.tally->totals_);
      parts += input.tally->size();
    }
    if (parts < kFewestPartsForThreads) jobs = 1;
    std::vector<std::vector<std::vector<Keyed>>> keyed(inputs.size());  // By input, then by shard.
    PMUKIT_RETURN_IF_ERROR(
        RunInParallel(jobs, inputs.size(), [&](size_t i) { keyed[i] = PartsByShard(inputs[i]); }));
    PMUKIT_RETURN_IF_ERROR(RunInParallel(jobs, firsts_.size(), [&](size_t turn) {
      const size_t shard = (turn + inputs.front().worker->number) % locks_.size();
      const std::lock_guard lock(locks_[shard]);
      std::vector<Group>& groups = sums_.shards[shard].groups;
      size_t most = 0;
      for (const auto& by_shard : keyed) most += by_shard[shard].size();
      if (groups.empty()) {  // Room that is never touched costs no memory.
        groups.reserve(most);
        firsts_[shard].reserve(most);
        sums_.shards[shard].numbers.reserve(most / keyed.size());
      }
      for (size_t i = 0; i < inputs.size(); ++i) MergeParts(inputs[i], keyed[i][shard], shard);
    }));
    return RunInParallel(jobs, inputs.size(),
                         [&](size_t i) { *inputs[i].tally = ViewTally(query_); });
  }

  // Gives the capture's new groups their sites and threads. A group whose key is no name needs
  // only its first place named.
  absl::Status EndCapture(size_t jobs) {
    std::vector<KnownPlace*> places;
    for (size_t shard = 0; shard < firsts_.size() && !is_named_; ++shard) {
      for (const First& first : firsts_[shard]) places.push_back(first.place);
    }
    PMUKIT_RETURN_IF_ERROR(namer_.Name(places, jobs));
    if (firsts_.front().size() * firsts_.size() < kFewestPartsForThreads) jobs = 1;
    return RunInParallel(jobs, firsts_.size(), [&](size_t shard) {
      const std::vector<First> firsts = std::exchange(firsts_[shard], {});
      const std::span<Group> groups = std::span(sums_.shards[shard].groups).last(firsts.size());
      const Thread* thread = nullptr;
      for (size_t i = 0; i < firsts.size(); ++i) {
        if (i + kPrefetchDistance < firsts.size())
          __builtin_prefetch(firsts[i + kPrefetchDistance].place);
        if (thread == nullptr || KeyOf(*thread) != KeyOf(firsts[i].thread)) {
          thread = namer_.names().Intern(firsts[i].thread);
        }
        groups[i].site = namer_.SiteOf(*firsts[i].place);
        groups[i].thread = thread;
      }
    });
  }

 private:
  struct Keyed {
    GroupId id;
    uint32_t part;
  };

  // The earliest sample of a group that this capture added.
  struct First {
    Moment moment;
    KnownPlace* place;
    Thread thread;
  };

  // Without its site and its thread.
  static Subject SubjectOf(const ViewTally& tally, uint32_t part) {
    const auto [page, processor] =
        tally.numbers_.empty() ? ViewTally::Numbers() : tally.numbers_[part];
    return {.data_site = tally.data_.empty() ? nullptr : tally.data_[part],
            .page = page,
            .processor = processor};
  }

  std::vector<std::vector<Keyed>> PartsByShard(const Input& input) const {
    const auto& parts = input.tally->parts_;
    const std::span<KnownPlace* const> places = input.worker->places();
    std::vector<std::vector<Keyed>> by_shard(firsts_.size());
    for (std::vector<Keyed>& some : by_shard) some.reserve(parts.size() / by_shard.size() * 9 / 8);
    for (uint32_t i = 0; i < parts.size(); ++i) {
      if (i + kPrefetchDistance < parts.size()) {
        __builtin_prefetch(&places[parts[i + kPrefetchDistance].place]->function);
        __builtin_prefetch(places[parts[i + kPrefetchDistance].place]);
      }
      if (const size_t sooner = i + (kPrefetchDistance / 2); is_named_ && sooner < parts.size()) {
        __builtin_prefetch(places[parts[sooner].place]->function);
      }
      const NamedSite site = places[parts[i].place]->AsSite(is_named_);
      Subject subject = SubjectOf(*input.tally, i);
      subject.site = &site;
      subject.thread = &input.worker->threads[parts[i].thread];
      GroupId id = ids_.Of(subject);
      by_shard[(absl::HashOf(id) >> 32) * by_shard.size() >> 32].push_back({std::move(id), i});
    }
    return by_shard;
  }

  static void MergeLevels(const LevelSums& part, ViewSums::Shard& shard, uint32_t group) {
    if (part.sums().empty()) return;
    shard.levels.resize(shard.groups.size());
    for (const LevelSums::Sum& sum : part.sums()) shard.levels[group].Add(sum);
    Group& shown = shard.groups[group];
    shown.store_misses += part.store_misses;
    shown.samples_by_level.resize(kLevelCount);
    const bool is_timed = shown.tally.histogram(Latency::kDcMiss).count() != 0;
    if (is_timed) shown.latency_by_level.resize(kLevelCount);
    for (const auto& [latency, samples, level] : shard.levels[group].sums()) {
      shown.samples_by_level[static_cast<size_t>(level)] = samples;
      if (is_timed)
        shown.latency_by_level[static_cast<size_t>(level)] = static_cast<double>(latency);
    }
  }

  void MergeParts(const Input& input, std::span<const Keyed> parts, size_t shard_number) {
    ViewTally& tally = *input.tally;
    const std::span<KnownPlace* const> places = input.worker->places();
    ViewSums::Shard& shard = sums_.shards[shard_number];
    std::vector<First>& firsts = firsts_[shard_number];
    const size_t older = shard.groups.size() - firsts.size();
    for (size_t i = 0; i < parts.size(); ++i) {
      if (i + kPrefetchDistance < parts.size())
        __builtin_prefetch(&tally.parts_[parts[i + kPrefetchDistance].part]);
      const uint32_t number = parts[i].part;
      const ViewTally::Part& part = tally.parts_[number];
      const First first = {part.first, places[part.place], input.worker->threads[part.thread]};
      const auto [entry, is_new] = shard.numbers.try_emplace(parts[i].id, shard.groups.size());
      const uint32_t group = entry->second;
      if (is_new) {
        shard.groups.push_back({SubjectOf(tally, number), tally.TakeTally(number), query_.by});
        firsts.push_back(first);
      } else {
        shard.groups[group].tally.Merge(tally.TakeTally(number));
        if (group >= older && first.moment < firsts[group - older].moment)
          firsts[group - older] = first;
      }
      if (!tally.latencies_.empty()) MergeLevels(tally.latencies_[number], shard, group);
      if (tally.relatives_.empty()) continue;
      const auto& [targets, callers, self, moments] = tally.relatives_[number];
      if (moments.count() != 0) shard.relatives[group].moments.Merge(moments);
      for (const auto& [target, count] : targets)
        shard.relatives[group].targets[namer_.SiteOf(*places[target])] += count;
      for (const auto& [caller, portion] : callers)
        shard.relatives[group].callers[places[caller]->function] += portion;
      if (self.samples != 0) shard.relatives[group].self += self;
    }
  }

  ViewSums& sums_;
  const Query query_;
  Namer& namer_;
  std::mutex totals_lock_;
  std::vector<std::mutex> locks_;  // By shard.
  const GroupIds ids_{query_.by};
  const bool is_named_ =
      Need(query_.by, Stage::kFunction);    // Its parts' places are, before they merge.
  std::vector<std::vector<First>> firsts_;  // By shard, of its last so many groups.
};

namespace {

class Views final : public Accumulator {
 public:
  Views(const Setup& setup, ViewResult& result)
      : result_(result), namer_(setup.namer), tallies_(setup.workers) {}

  void Add(const Worker& worker, const EventKind& event) override {
    auto& [kind, tally] =
        tallies_[worker.number].try_emplace(event.id, event, result_.query()).first->second;
    tally.Add(*worker.placer, worker.threads, worker.facts);
  }

  size_t SizeOf(const Worker& worker) const override {
    size_t parts = 0;
    for (const auto& [id, one] : tallies_[worker.number]) parts += one.second.size();
    return parts;
  }

  void ListPlaces(const Worker& worker, std::vector<KnownPlace*>& places) override {
    for (const auto& [id, one] : tallies_[worker.number])
      ViewMerger::ListPlaces(one.second, worker.places(), places);
  }

  bool merges_at_once() const override { return true; }

  absl::Status Merge(std::span<const Worker> workers, size_t jobs) override {
    std::map<uint32_t, std::pair<ViewMerger*, std::vector<ViewMerger::Input>>> inputs;
    for (const Worker& worker : workers) {
      const std::lock_guard lock(mutex_);
      for (auto& [id, one] : tallies_[worker.number]) {
        const auto merger = mergers_.try_emplace(id, result_.SumsOf(one.first), result_.query(),
                                                 tallies_.size(), namer_);
        inputs[id].first = &merger.first->second;
        inputs[id].second.push_back({&one.second, &worker});
      }
    }
    for (const auto& [id, some] : inputs)
      PMUKIT_RETURN_IF_ERROR(some.first->Merge(some.second, jobs));
    return absl::OkStatus();
  }

  absl::Status EndCapture(std::span<const Worker> workers) override {
    for (auto& [id, merger] : mergers_) PMUKIT_RETURN_IF_ERROR(merger.EndCapture(workers.size()));
    for (const Worker& worker : workers) {
      for (const auto& [event, time] : worker.placer->clock_times()) result_.AddTime(event, time);
    }
    result_.ChooseEvent();
    return absl::OkStatus();
  }

 private:
  ViewResult& result_;
  Namer& namer_;
  std::vector<std::map<uint32_t, std::pair<EventKind, ViewTally>>>
      tallies_;  // By worker, then by event.
  std::mutex mutex_;
  std::map<uint32_t, ViewMerger> mergers_;
};

}  // namespace

std::unique_ptr<Accumulator> ViewAccumulator(const Setup& setup, ViewResult& result) {
  return std::make_unique<Views>(setup, result);
}

}  // namespace pmukit::ibs::internal
