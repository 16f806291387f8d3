#include "pmukit/ibs/tally/view_tally.h"

#include <optional>

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr size_t kMostPartsInCache = 2048;
constexpr size_t kPrefetchDistance = 12;

}  // namespace

ViewTally::ViewTally(Query query)
    : query_(query),
      stages_(StagesOf(query.by)),
      by_place_alone_(stages_ != 0 && (stages_ & ~Stage::kCode) == 0),
      by_thread_alone_(stages_ == Stage::kThread),
      totals_(query.view) {}

std::optional<uint32_t> ViewTally::CpuOf(const Visit& visit) const {
  return Has(Stage::kProcessor) ? perfdata::Sample(*visit.sample.raw->record).cpu() : std::nullopt;
}

uint64_t ViewTally::PageOf(const Visit& visit) const {
  return Has(Stage::kPage) && visit.facts.address != 0
             ? visit.facts.address / kPageBytes * kPageBytes
             : kUnknownId;
}

[[gnu::noinline]] uint32_t& ViewTally::PartOfManyKeys(const Visit& visit) {
  const uint64_t place = Has(Stage::kCode) ? visit.place : 0;
  const uint64_t thread = Has(Stage::kThread) ? visit.thread : 0;
  const uint64_t cpu = CpuOf(visit).value_or(UINT32_MAX);
  if (Has(Stage::kData)) {
    return part_by_data_
        .try_emplace({placer_->DataOf(visit.sample), place << 32 | thread, cpu, PageOf(visit)},
                     kNoPart)
        .first->second;
  }
  return part_by_keys_.try_emplace({place << 32 | thread, cpu, PageOf(visit)}, kNoPart)
      .first->second;
}

[[gnu::noinline]] uint32_t ViewTally::NewPart(const Visit& visit) {
  if (Has(Stage::kProcessor | Stage::kPage)) {
    const std::optional<uint32_t> cpu = CpuOf(visit);
    numbers_.push_back(
        {PageOf(visit), cpu ? placer_->batch().topology->ProcessorOf(*cpu) : Processor()});
  }
  if (Has(Stage::kData)) data_.push_back(placer_->DataOf(visit.sample));
  if (query_.view == View::kMemory) latencies_.emplace_back();
  if (query_.view == View::kBranches || NeedsStacks(query_) || query_.measure) {
    relatives_.emplace_back();
  }
  if (query_.view != View::kSamples)
    tallies_.emplace_back(query_.view, Histogram::Precision::kRounded);
  parts_.emplace_back(Part{visit.sample.moment, visit.place, visit.thread});
  return parts_.size() - 1;
}

template <View kView>
inline uint32_t ViewTally::AddToPart(const Visit& visit) {
  const PlacedSample& sample = visit.sample;
  uint32_t& number = by_place_alone_    ? part_by_index_[visit.place]
                     : by_thread_alone_ ? part_by_index_[visit.thread]
                                        : PartOfManyKeys(visit);
  if (number == kNoPart) number = NewPart(visit);
  Part& part = parts_[number];
  if (sample.moment.time < part.first.time) [[unlikely]] {
    part.first = sample.moment;
    part.place = visit.place;
    part.thread = visit.thread;
  }
  if (kView == View::kSamples) {
    ++part.samples;
    part.weight += sample.period;
    return number;
  }
  tallies_[number].Add<kView>(visit.facts, sample.period);
  if (kView == View::kMemory && !visit.facts.is_of_clock) {
    const uint32_t latency = visit.facts.latencies[static_cast<size_t>(Latency::kDcMiss)];
    latencies_[number].Add({Weight{sample.period} * latency, 1, visit.facts.level});
    latencies_[number].store_misses += visit.facts.IsStoreMiss() ? 1 : 0;
  }
  if (kView == View::kBranches && sample.target != PlaceTable::kNone)
    ++relatives_[number].targets[sample.target];
  return number;
}

template <View kView>
[[gnu::noinline]] void ViewTally::AddStack(const Visit& own, std::span<const uint32_t> stack) {
  const Portion portion = {1, CostOf(kView, own.facts, own.sample.period)};
  ++stacks_;
  const size_t count = query_.children && Has(Stage::kCode) ? stack.size() : 1;
  for (size_t i = count; i-- > 0;) {
    // A function that calls itself has each sample once, with the caller that it was entered from.
    if (count > 1 && std::exchange(kin_[kin_[stack[i]].first].last_stack, stacks_) == stacks_)
      continue;
    const uint32_t part = AddToPart<kView>(
        {own.sample, own.facts, own.thread, query_.children ? stack[i] : own.place});
    if (query_.measure) AddMoments(part, own);
    if (i == 0 || kin_[stack[i]].first == kin_[stack[0]].first) relatives_[part].self += portion;
    if (query_.callers && i + 1 < stack.size()) relatives_[part].callers[stack[i + 1]] += portion;
  }
}

template <View kView>
void ViewTally::AddAll(const Placer& placer, const ThreadIndex& threads,
                       std::span<const Facts> all_facts) {
  const std::span<const PlacedSample> samples = placer.samples();
  const size_t prefetched =
      by_place_alone_ && parts_.size() > kMostPartsInCache ? samples.size() : 0;
  const bool has_groups = stages_ != 0;
  const bool has_stacks = NeedsStacks(query_);
  const bool has_measure = query_.measure.has_value();
  const bool steps_back = IsOfWaiters(query_);
  for (size_t i = 0; i < samples.size(); ++i) {
    if (i + (2 * kPrefetchDistance) < prefetched) {
      __builtin_prefetch(&part_by_index_[samples[i + (2 * kPrefetchDistance)].place]);
      if (const uint32_t later = part_by_index_[samples[i + kPrefetchDistance].place];
          later != kNoPart) {
        const Part& part = parts_[later];
        __builtin_prefetch(&part.first);
        __builtin_prefetch(kView == View::kSamples ? static_cast<const void*>(&part.weight)
                                                   : &tallies_[later]);
      }
    }
    const Facts& facts = all_facts[i];
    if (kView != View::kSamples && !facts.IsIn(kView)) continue;
    const PlacedSample& sample = samples[i];
    totals_.by_level[kView == View::kMemory ? static_cast<size_t>(facts.level) : 0]
        .template Add<kView>(facts, sample.period);
    if (kView == View::kMemory)
      totals_.store_misses[static_cast<size_t>(facts.level)] += facts.IsStoreMiss() ? 1 : 0;
    if (!has_groups) continue;
    const Visit own = {sample, facts, threads.NumberOf(sample),
                       steps_back ? placer.SubjectOf(sample) : sample.place};
    if (has_stacks) {
      AddStack<kView>(own, placer.StackOf(sample));
    } else {
      const uint32_t part = AddToPart<kView>(own);
      if (has_measure) AddMoments(part, own);
    }
  }
}

void ViewTally::FindKin(std::span<KnownPlace* const> named) {
  const GroupIds ids(KeysThatNeed(query_.by, Stage::kCode));
  for (const KnownPlace* const known : named.subspan(kin_.size())) {
    const NamedSite site = known->AsSite(/*is_named=*/true);
    kin_.push_back({first_of_kin_.try_emplace(ids.Of({&site}), kin_.size()).first->second});
  }
}

[[gnu::noinline]] void ViewTally::AddMoments(uint32_t part, const Visit& visit) {
  relatives_[part].moments.Add(*query_.measure, visit.facts, visit.sample.period);
}

void ViewTally::AddTotalMoments(std::span<const Facts> facts) {
  for (size_t i = 0; i < facts.size(); ++i) {
    if (facts[i].IsIn(query_.view))
      totals_.moments.Add(*query_.measure, facts[i], placer_->samples()[i].period);
  }
}

void ViewTally::AddCoverage(std::span<const Facts> facts) {
  for (size_t i = 0; i < facts.size(); ++i) {
    if (!facts[i].IsIn(query_.view)) continue;
    const PlacedSample& sample = placer_->samples()[i];
    totals_.coverage.Add(*placer_->DataOf(sample),
                         {1, CostOf(query_.view, facts[i], sample.period)});
  }
}

void ViewTally::Add(const Placer& placer, const ThreadIndex& threads,
                    std::span<const Facts> facts) {
  if (by_place_alone_) part_by_index_.resize(placer.places().size(), kNoPart);
  if (by_thread_alone_) part_by_index_.resize(threads.size(), kNoPart);
  if (stages_ != 0 && query_.children) FindKin(placer.named());
  placer_ = &placer;
  if (Has(Stage::kData)) AddCoverage(facts);
  if (query_.measure) AddTotalMoments(facts);
  using enum View;
  constexpr decltype(&ViewTally::Add) kByView[] = {
      &ViewTally::AddAll<kMemory>, &ViewTally::AddAll<kTlb>,   &ViewTally::AddAll<kBranches>,
      &ViewTally::AddAll<kOps>,    &ViewTally::AddAll<kFetch>, &ViewTally::AddAll<kSharing>,
      &ViewTally::AddAll<kSamples>};
  // Named first, since g++ 12's UBSan misreads the index inside a call.
  const auto add = kByView[static_cast<size_t>(query_.view)];
  (this->*add)(placer, threads, facts);
}

}  // namespace pmukit::ibs::internal
