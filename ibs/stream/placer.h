#ifndef PMUKIT_IBS_STREAM_PLACER_H_
#define PMUKIT_IBS_STREAM_PLACER_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/heap/sampled_objects.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/profile/tally.h"
#include "pmukit/ibs/stream/chain_reader.h"
#include "pmukit/ibs/stream/data_finder.h"
#include "pmukit/ibs/stream/decoder.h"
#include "pmukit/ibs/stream/function_sieve.h"
#include "pmukit/ibs/stream/place_index.h"
#include "pmukit/ibs/stream/placed_sample.h"
#include "pmukit/ibs/stream/sample_filter.h"
#include "pmukit/ibs/stream/stack_builder.h"
#include "pmukit/ibs/stream/wait_finder.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// What some work needs of each sample, besides its own place and function.
struct Needs {
  bool lines = false;
  bool targets = false;
  bool stacks = false;
  bool names = false;    // Of every place, as it comes.
  bool callers = false;  // Stacks of one frame would mislead.
  bool data = false;     // What each sample touched.
  bool waits = false;    // What each sample of a clock waited for.
  bool stalls = false;   // And whether that was memory, which takes an earlier pass.
  // With `data`: where that was allocated, by a heap log. The second does not insist on one.
  bool allocations = false;
  bool allocations_if_logged = false;
  bool is_of_memory_alone = false;  // So a clock's other samples need no data.
  bool names_alone = false;         // All samples are named, and only their names tell them apart.
  bool replays = false;             // The batches are kept, to be filtered again in any way.
};

// A batch, with all that a Placer found for it.
struct PlacedBatch {
  TrackedBatch batch;
  std::vector<PlacedSample> samples;
  std::vector<Wait> waits;
  std::vector<const DataSite*> data;
  std::vector<uint32_t> frames;
};

// One worker's step from a batch to the samples that count, and their places.
class Placer {
 public:
  Placer(SampleFilter& filter, PlaceRegistry& registry, Namer& namer, Needs needs,
         const Stalls* stalls = nullptr)
      : filter_(filter),
        namer_(namer),
        needs_(needs),
        places_(registry),
        wait_finder_(places_, namer, stalls),
        has_stalls_(stalls != nullptr) {
    if (needs.data) data_finder_.emplace(namer);
  }

  // Data then has its allocations. They must outlive the placing.
  void Use(const heap::SampledObjects& objects) { objects_ = &objects; }

  // The filter of symbols then comes before places get their numbers. It must outlive the placing.
  void Use(FunctionSieve::Shared& sieve) { sieve_.emplace(sieve, filter_.symbol); }

  // Fill the batch, and then place it.
  TrackedBatch& batch() { return batch_; }
  absl::Status Place();

  // With Needs::replays: gives up the batch that it has placed.
  PlacedBatch TakeBatch();
  // Forgets its verdicts and counts, once the filter has changed.
  void StartReplay();
  // Calls `work` while it shows those samples of one of its own batches that pass the filter.
  absl::Status Replay(PlacedBatch& kept, absl::FunctionRef<absl::Status()> work);

  const TrackedBatch& batch() const { return batch_; }
  std::span<const PlacedSample> samples() const { return shown_; }
  // Calls `visit` for each event of the batch, while samples() are that event's alone.
  void ForEachEvent(absl::FunctionRef<void(const EventKind&)> visit);
  // With Needs::waits. It is null unless the sample is a clock's.
  const Wait* WaitOf(const PlacedSample& sample) const {
    if (waits_.empty()) return nullptr;
    const Wait& wait = waits_[sample.raw - batch_.raw.samples.data()];
    return wait.waiter != nullptr ? &wait : nullptr;
  }
  // The place of the instruction that the sample tells of, which for a clock is an earlier one.
  uint32_t SubjectOf(const PlacedSample& sample) const {
    const Wait* const wait = WaitOf(sample);
    return wait != nullptr ? wait->place : sample.place;
  }
  // The place that tells what it touched: that one, or a pointer that was passed to it.
  uint32_t SourceOfData(const PlacedSample& sample) const {
    const Wait* const wait = WaitOf(sample);
    return wait != nullptr && wait->passed ? wait->passed->place : SubjectOf(sample);
  }
  Facts FactsOf(const PlacedSample& sample) const {
    if (const Wait* const wait = WaitOf(sample)) return wait->AsFacts();
    return sample.is_member() ? Facts() : internal::FactsOf(*sample.raw, batch_.raw.cpu);
  }
  // With Needs::stacks: from the sample's own place outwards. They have their names.
  std::span<const uint32_t> StackOf(const PlacedSample& sample) const {
    return stacks_.FramesOf(sample);
  }
  // With Needs::data. It is never null, and lives as long as the SampleStream.
  const DataSite* DataOf(const PlacedSample& sample) const {
    return data_[sample.raw - batch_.raw.samples.data()];
  }
  // None unless it has a data address in its process.
  std::optional<heap::Touch> TouchOf(const PlacedSample& sample) const;
  const GapCounts& gaps() const { return gaps_; }
  // Of all its batches.
  std::span<const uint64_t> samples_by_place() const { return samples_by_place_; }
  uint64_t samples_of_guests() const { return samples_of_guests_; }
  // By event: the periods of the clocks whose waits were judged, whatever code or data they had.
  const std::map<uint32_t, ClockTime>& clock_times() const { return clock_times_; }
  const StackHealth& stack_health() const { return stack_health_; }

  PlaceIndex& places() { return places_; }
  const PlaceIndex& places() const { return places_; }
  // By number, those that have been named so far: all, with Needs::names, and every frame, with
  // Needs::stacks.
  std::span<KnownPlace* const> named() const { return places_.known().first(named_count_); }

 private:
  absl::StatusOr<std::span<KnownPlace* const>> NamedPlaces();
  void Count();
  void TestNames();
  bool PassesFields(const RawSample& raw, uint32_t event, uint32_t context) const {
    return event_passes_[event] && context_passes_[context] &&
           filter_.PassesFields(perfdata::Sample(*raw.record), batch_.start_time);
  }
  void FindOwnPlaces();
  absl::Status SiftFunctions();
  void NumberOwnPlaces();
  void PlaceBranchTarget(PlacedSample& sample);
  void DropOtherBinaries();
  absl::Status DropOtherSymbols();
  void DropOtherLevels();
  void DropOtherStacks();
  void DropOtherData();
  void Exchange(PlacedBatch& other);
  absl::Status Narrow(std::span<const PlacedSample> all);
  absl::Status BuildStacks();
  void AddClockTimes();
  void FindWaits();
  void FindData();
  void FindAllocations();
  using Verdicts = absl::flat_hash_map<const std::string*, bool>;
  void DropOtherData(const std::string* DataNames::* which, NameTest& test, Verdicts& verdicts);

  SampleFilter& filter_;
  Namer& namer_;
  const Needs needs_;
  TrackedBatch batch_;
  PlaceIndex places_;
  WaitFinder wait_finder_;
  const bool has_stalls_;
  std::vector<Wait> waits_;  // By raw sample, or empty without a clock.
  std::map<uint32_t, ClockTime> clock_times_;
  size_t named_count_ = 0;
  std::vector<PlacedSample> samples_;
  std::vector<internal::Place> own_places_;  // Of those, until they have their numbers.
  std::optional<FunctionSieve> sieve_;
  std::vector<PlacedSample> of_event_;
  std::span<const PlacedSample> shown_;  // One of those two.
  ChainReader chain_reader_{places_, namer_};
  std::vector<ChainReader::Chain> chains_;
  StackBuilder stacks_{places_, namer_};
  StackHealth stack_health_;
  std::optional<DataFinder> data_finder_;
  std::vector<const DataSite*> data_;  // By raw sample.
  const heap::SampledObjects* objects_ = nullptr;
  absl::flat_hash_map<std::pair<const DataSite*, const Allocation*>, const DataSite*> allocated_;
  GapCounts gaps_;
  std::vector<uint64_t> samples_by_place_;
  bool has_guests_ = false;
  uint64_t samples_of_guests_ = 0;

  // The filter's verdicts.
  std::vector<bool> event_passes_;
  std::vector<bool> context_passes_;
  std::vector<bool> binary_passes_;  // These three are by place.
  std::vector<bool> symbol_passes_;
  std::vector<bool> frame_passes_;
  // By a function and its aliases.
  absl::flat_hash_map<std::pair<const Function*, const void*>, bool> function_passes_;
  Verdicts type_passes_;
  Verdicts allocation_passes_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_PLACER_H_
