#include "pmukit/ibs/analysis/view_tally.h"

#include <optional>

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kPageBytes = 4096;
constexpr size_t kMostPartsInCache = 2048;
constexpr size_t kPrefetchDistance = 12;

uint64_t NumberOf(Key by, const PlacedSample& sample, const Facts& facts) {
  if (by == Key::kPage) {
    return facts.address != 0 ? facts.address / kPageBytes * kPageBytes : ViewTally::kNoNumber;
  }
  const std::optional<uint32_t> cpu = perfdata::Sample(*sample.raw->record).cpu();
  return cpu ? *cpu : ViewTally::kNoNumber;
}

}  // namespace

ViewTally::ViewTally(Query query)
    : query_(query),
      totals_(query.view == View::kMemory ? kLevelCount : 1,
              Tally(query.view, Histogram::Precision::kExact)) {}

[[gnu::noinline]] uint32_t& ViewTally::PartOfNumber(const PlacedSample& sample,
                                                    const Facts& facts) {
  return part_by_number_.try_emplace(NumberOf(*query_.by, sample, facts), kNoPart).first->second;
}

inline uint32_t& ViewTally::PartOf(const PlacedSample& sample, uint32_t thread,
                                   const Facts& facts) {
  if (*query_.by >= Key::kCpu) return PartOfNumber(sample, facts);
  return part_by_index_[*query_.by <= Key::kBinary ? sample.place : thread];
}

[[gnu::noinline]] uint32_t ViewTally::NewPart(const PlacedSample& sample, uint32_t thread,
                                              const Facts& facts) {
  if (*query_.by >= Key::kCpu) numbers_.push_back(NumberOf(*query_.by, sample, facts));
  if (query_.view == View::kMemory) latencies_.emplace_back();
  if (query_.view == View::kBranches) targets_.emplace_back();
  if (query_.view != View::kSamples)
    tallies_.emplace_back(query_.view, Histogram::Precision::kRounded);
  parts_.push_back({sample.moment, sample.place, thread});
  return parts_.size() - 1;
}

template <View kView>
void ViewTally::AddAll(const Placer& placer, const ThreadIndex& threads,
                       std::span<const Facts> all_facts) {
  const std::span<const PlacedSample> samples = placer.samples();
  const bool prefetches = query_.by <= Key::kBinary && parts_.size() > kMostPartsInCache;
  const size_t prefetched = prefetches ? samples.size() : 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (i + (2 * kPrefetchDistance) < prefetched) {
      __builtin_prefetch(&part_by_index_[samples[i + (2 * kPrefetchDistance)].place]);
      if (const uint32_t later = part_by_index_[samples[i + kPrefetchDistance].place];
          later != kNoPart) {
        __builtin_prefetch(&parts_[later].first);
        __builtin_prefetch(kView == View::kSamples ? static_cast<const void*>(&parts_[later].weight)
                                                   : &tallies_[later]);
      }
    }
    const Facts& facts = all_facts[i];
    if (kView != View::kSamples && !facts.IsIn(kView)) continue;
    const PlacedSample& sample = samples[i];
    totals_[kView == View::kMemory ? static_cast<size_t>(facts.level) : 0].template Add<kView>(
        facts, sample.period);
    if (!query_.by) continue;
    const uint32_t thread = threads.NumberOf(sample);
    uint32_t& number = PartOf(sample, thread, facts);
    if (number == kNoPart) number = NewPart(sample, thread, facts);
    Part& part = parts_[number];
    if (sample.moment.time < part.first.time) [[unlikely]] {
      part.first = sample.moment;
      part.place = sample.place;
      part.thread = thread;
    }
    if (kView == View::kSamples) {
      ++part.samples;
      part.weight += sample.period;
      continue;
    }
    tallies_[number].Add<kView>(facts, sample.period);
    if (const std::optional<uint32_t> latency = facts.Get(Latency::kDcMiss);
        kView == View::kMemory && latency) {
      latencies_[number].Add(facts.level, Weight{sample.period} * *latency);
    }
    if (kView == View::kBranches && sample.more_count != 0) {
      ++targets_[number][placer.MoreOf(sample).front()];
    }
  }
}

void ViewTally::Add(const Placer& placer, const ThreadIndex& threads,
                    std::span<const Facts> facts) {
  if (query_.by && *query_.by < Key::kCpu) {
    part_by_index_.resize(*query_.by <= Key::kBinary ? placer.places().size() : threads.size(),
                          kNoPart);
  }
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
