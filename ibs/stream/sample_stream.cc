#include "pmukit/ibs/stream/sample_stream.h"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/heap/history.h"
#include "pmukit/ibs/heap/log_path.h"
#include "pmukit/ibs/heap/log_reader.h"
#include "pmukit/ibs/profile/profile.h"
#include "pmukit/ibs/stream/batch_reader.h"
#include "pmukit/ibs/stream/stall_survey.h"
#include "pmukit/ibs/stream/user_registers.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kFewestSamplesForThreads = 1 << 16;

constexpr pmukit::internal::Diagnostic::Kind kGuest = {
    .name = "guest",
    .of_one =
        "code that ran in a virtual machine's guest is shown as [unknown], and its data has "
        "no names, since the host does not know the guest's mappings"};

bool HasChains(const perfdata::Event& event) {
  return (event.attr.sample_type & PERF_SAMPLE_CALLCHAIN) != 0 && !HasOnlyTopOfStack(event);
}

bool MapsHeapLog(const TrackedBatch& batch) {
  return std::ranges::any_of(batch.raw.records.records, [](const perfdata::Record& record) {
    return heap::BufferMappingIn(record).has_value();
  });
}

Needs Completed(Needs needs, const Filter& filter) {
  needs.stacks |= filter.on_stack != nullptr;
  needs.callers |= filter.on_stack != nullptr;
  needs.allocations |= filter.allocation != nullptr;
  needs.data |= filter.type != nullptr || needs.allocations;
  needs.is_of_memory_alone &= filter.type == nullptr && filter.allocation == nullptr;
  needs.waits |= needs.data;
  return needs;
}

}  // namespace

// What lives while a capture is read, and with Needs::replays as long as the stream.
struct SampleStream::Reading {
  const Capture& capture;
  BatchReader reader;
  PlaceRegistry registry;
  std::optional<FunctionSieve::Shared> sieve = {};
  std::deque<Placer> placers = {};
  std::vector<std::deque<PlacedBatch>> batches = {};  // By worker.
  uint64_t samples_read = 0;
  std::vector<const MappedBinary*> sampled_binaries = {};
};

SampleStream::SampleStream(Selection selection, Needs needs)
    : workers_(std::clamp<size_t>(selection.jobs, 1, pmukit::internal::kMostJobs)),
      needs_(Completed(needs, selection.filter)),
      filter_(std::move(selection.filter), user_code_),
      namer_(selection.symbols,
             {.lines = needs.lines,
              .inlined = selection.inlined,
              .aliases = filter_.symbol || filter_.on_stack || needs.replays,
              .outlasts_capture = needs.replays},
             *names_) {
  if (selection.symbols != nullptr) selection.symbols->SetJobs(workers_);
}

SampleStream::~SampleStream() = default;

void SampleStream::WarnIfEmpty(Capture& capture) const {
  if (samples_passed_ == 0) CaptureAccess::Warn(capture, WhyNonePassed(samples_read_));
}

absl::StatusOr<std::optional<heap::SampledObjects>> SampleStream::FindObjects(Capture& capture) {
  if (!needs_.allocations && !needs_.allocations_if_logged) return std::nullopt;
  const std::optional<std::string> path = heap::FindLog(capture.name());
  if (!path && !needs_.allocations) return std::nullopt;
  if (!path) {
    return absl::NotFoundError(absl::StrCat(
        capture.name(), ": allocations need its heap log, which lies beside a capture as FILE",
        heap::kLogEnding, "; keep the two files together, or record with --heap"));
  }
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(*path));
  PMUKIT_ASSIGN_OR_RETURN(const heap::LogReader log, heap::LogReader::Open(std::move(input)));
  heap::History history;
  std::mutex turn;
  PMUKIT_RETURN_IF_ERROR(Survey(capture, {.waits = true}, [&](size_t, Placer& placer) {
    const std::lock_guard lock(turn);
    for (const perfdata::Record& record : placer.batch().raw.records.records) history.Add(record);
    for (const PlacedSample& sample : placer.samples()) {
      if (const auto touch = placer.TouchOf(sample)) history.touches.push_back(*touch);
    }
  }));
  return heap::SampledObjects::Find(log, std::move(history), capture, namer_);
}

void SampleStream::WeighWarnings(const std::deque<Placer>& placers, Capture& capture) {
  struct Sums {
    uint64_t all = 0;
    uint64_t unnamed = 0;
    bool is_known = true;  // Or else the work did not need the names of all its places.
  };
  using ByBinary = absl::flat_hash_map<const MappedBinary*, Sums>;
  const auto add = [](Sums& sums, const Sums& more) {
    sums = {sums.all + more.all, sums.unnamed + more.unnamed, sums.is_known && more.is_known};
  };
  const size_t jobs = samples_passed_ < kFewestSamplesForThreads ? 1 : workers_;
  std::vector<ByBinary> parts(placers.size());
  const absl::Status status = pmukit::internal::RunInParallel(jobs, parts.size(), [&](size_t part) {
    const std::span<KnownPlace* const> places = placers[part].places().known();
    const std::span<const uint64_t> samples = placers[part].samples_by_place();
    const MappedBinary* binary = nullptr;
    Sums* sums = nullptr;
    for (size_t i = 0; i < std::min(places.size(), samples.size()); ++i) {
      if (samples[i] == 0 || places[i] == nullptr || places[i]->place.binary == nullptr) continue;
      const KnownPlace& known = *places[i];
      if (binary != known.place.binary) sums = &parts[part][binary = known.place.binary];
      add(*sums, {samples[i], known.lacks_symbol ? samples[i] : 0, known.function != nullptr});
    }
  });
  if (!status.ok()) throw std::bad_alloc();
  ByBinary by_binary;
  for (const ByBinary& part : parts) {
    for (const auto& [binary, sums] : part) add(by_binary[binary], sums);
  }
  uint64_t of_guests = 0;
  for (const Placer& placer : placers) of_guests += placer.samples_of_guests();
  sampled_binaries_.clear();
  for (const auto& [binary, sums] : by_binary) {
    sampled_binaries_.push_back(binary);
    if (namer_.symbols() != nullptr)
      namer_.symbols()->AddSamples(*binary, sums.all, sums.is_known ? sums.unnamed : 0);
  }
  if (of_guests != 0) CaptureAccess::Add(capture, {.kind = kGuest, .weight = of_guests});
}

absl::Status SampleStream::Survey(Capture& capture, Needs needs,
                                  absl::FunctionRef<void(size_t worker, Placer&)> work) {
  PMUKIT_ASSIGN_OR_RETURN(Capture again, CaptureAccess::Again(capture));
  BatchReader reader(again, *names_, {});
  SampleFilter none({}, user_code_);
  PlaceRegistry registry(workers_);
  std::deque<Placer> placers;
  while (placers.size() < workers_) placers.emplace_back(none, registry, namer_, needs);
  const auto take = [&](size_t worker) -> absl::StatusOr<bool> {
    absl::StatusOr<bool> more = reader.Read(placers[worker].batch());
    return more.ok() || absl::IsResourceExhausted(more.status()) ? more : false;
  };
  const auto place = [&](size_t worker) {
    PMUKIT_RETURN_IF_ERROR(placers[worker].Place());
    work(worker, placers[worker]);
    return absl::OkStatus();
  };
  return pmukit::internal::RunPipeline(workers_, {take, place});
}

absl::StatusOr<std::optional<Stalls>> SampleStream::FindStalls(Capture& capture) {
  if (!needs_.stalls || namer_.symbols() == nullptr || !StallSurvey::Suits(capture)) {
    return std::nullopt;
  }
  std::vector<StallSurvey> surveys(workers_, StallSurvey(capture.header().l2_cache_bytes));
  PMUKIT_RETURN_IF_ERROR(Survey(capture, {.waits = true}, [&](size_t worker, Placer& placer) {
    placer.places().Share();
    surveys[worker].Add(placer);
  }));
  return StallSurvey::Judge(surveys);
}

bool SampleStream::MayJoinFunctions(const Capture& capture) const {
  return needs_.names_alone && !needs_.data && !needs_.waits && !needs_.targets &&
         !needs_.replays && !(needs_.stalls && StallSurvey::Suits(capture)) &&
         !filter_.drops_samples() && namer_.names_functions_alone() &&
         !(needs_.stacks && std::ranges::any_of(capture.header().events, CopiesStacks));
}

absl::Status SampleStream::Read(Capture& capture, const Steps& steps) {
  const bool joins_functions = MayJoinFunctions(capture);
  if ((needs_.names || needs_.stacks || joins_functions) && !filter_.drops_samples()) {
    PMUKIT_RETURN_IF_ERROR(namer_.Preload(capture.header().build_ids, workers_));
  }
  PMUKIT_ASSIGN_OR_RETURN(const std::optional<Stalls> stalls, FindStalls(capture));
  samples_read_ = samples_passed_ = 0;
  const BatchReader::Options options = {
      .joins_deferred_chains = needs_.stacks,
      .maps_kernel = namer_.symbols() != nullptr && namer_.symbols()->names_unmapped_kernel(),
      .jobs = workers_};
  std::unique_ptr<Reading> reading(
      new Reading{capture, BatchReader(capture, *names_, options), PlaceRegistry(workers_)});
  Reading& whole = *reading;
  BatchReader& reader = whole.reader;
  PlaceRegistry& registry = whole.registry;
  std::deque<Placer>& placers = whole.placers;
  if (needs_.replays) kept_.push_back(std::move(reading));
  // A clock's time must count all code.
  if (filter_.symbol && !stalls && namer_.names_functions_alone()) {
    whole.sieve.emplace(workers_, namer_.symbols(), *names_);
    if (!filter_.tests_fields())
      PMUKIT_RETURN_IF_ERROR(whole.sieve->namer.Preload(capture.header().build_ids, workers_));
  }
  while (placers.size() < workers_) {
    placers.emplace_back(filter_, registry, namer_, needs_, stalls ? &*stalls : nullptr);
    if (whole.sieve) placers.back().Use(*whole.sieve);
    if (joins_functions) placers.back().places().JoinFunctions(namer_);
  }
  PMUKIT_ASSIGN_OR_RETURN(const std::optional<heap::SampledObjects> objects, FindObjects(capture));
  for (size_t i = 0; objects && i < workers_; ++i) placers[i].Use(*objects);
  std::atomic<bool> misses_log = false;

  const auto take = [&](size_t worker) { return reader.Read(placers[worker].batch()); };
  const auto work = [&](size_t worker) {
    PMUKIT_RETURN_IF_ERROR(placers[worker].Place());
    if (needs_.allocations_if_logged && !objects && MapsHeapLog(placers[worker].batch()))
      misses_log = true;
    samples_read_ += placers[worker].batch().raw.samples.size();
    samples_passed_ += placers[worker].samples().size();
    return steps.work(worker, placers[worker]);
  };
  const auto emit = [&](size_t worker) { return (*steps.emit)(worker, placers[worker]); };
  pmukit::internal::PipelineSteps pipeline = {.take = take, .work = work, .aside = steps.aside};
  if (steps.emit) pipeline.emit.emplace(emit);
  const auto search = [&] { return reader.SearchAhead(); };
  if (reader.searches()) pipeline.meanwhile.emplace(search);
  absl::Status status = pmukit::internal::RunPipeline(workers_, pipeline);
  const absl::Status shared = pmukit::internal::CatchOutOfMemory([&] {
    for (Placer& placer : placers) placer.places().Share();
    return absl::OkStatus();
  });
  if (!shared.ok()) status = shared;

  registry.Close();
  StackHealth health;
  for (Placer& placer : placers) {
    placer.places().Close();
    health.Merge(placer.stack_health());
  }
  health.Warn(capture);
  if (misses_log)
    CaptureAccess::Warn(capture, "its heap log is not beside it, so no allocation is known");
  if (needs_.callers && std::ranges::none_of(capture.header().events, HasChains)) {
    CaptureAccess::Warn(capture, "it has no call chains, so no caller is known; record with -g");
  }
  if (steps.finish) status = (*steps.finish)(placers, status);
  WeighWarnings(placers, capture);
  namer_.EndCapture();
  return status;
}

absl::Status SampleStream::Keep(Capture& capture) {
  std::vector<std::deque<PlacedBatch>> batches(workers_);
  const auto keep = [&](size_t worker, Placer& placer) {
    batches[worker].push_back(placer.TakeBatch());
    return absl::OkStatus();
  };
  // Only its own worker can replay a batch, and workers that wait their turn get as many each.
  const auto wait_turn = [](size_t, const Placer&) { return absl::OkStatus(); };
  // A site gets its address as its capture ends, so all that a replay may need are made before.
  const auto make_sites = [&](const std::deque<Placer>& placers, const absl::Status& status) {
    PMUKIT_RETURN_IF_ERROR(status);
    return pmukit::internal::RunInParallel(workers_, workers_, [&](size_t worker) {
      for (KnownPlace* const known : placers[worker].named()) namer_.SiteOf(*known);
    });
  };
  PMUKIT_RETURN_IF_ERROR(Read(capture, {.work = keep, .emit = wait_turn, .finish = make_sites}));
  kept_.back()->batches = std::move(batches);
  kept_.back()->samples_read = samples_read_;
  kept_.back()->sampled_binaries = sampled_binaries_;
  return absl::OkStatus();
}

absl::Status SampleStream::Replay(const Capture& capture, const Filter& filter,
                                  const Steps& steps) {
  Reading& reading =
      **std::ranges::find(kept_, &capture, [](const auto& one) { return &one->capture; });
  filter_ = SampleFilter(filter, user_code_);
  samples_read_ = reading.samples_read;
  sampled_binaries_ = reading.sampled_binaries;
  std::vector<absl::Status> statuses(workers_);
  absl::Status status = pmukit::internal::RunInParallel(workers_, workers_, [&](size_t worker) {
    Placer& placer = reading.placers[worker];
    placer.StartReplay();
    for (PlacedBatch& batch : reading.batches[worker]) {
      statuses[worker].Update(placer.Replay(batch, [&] { return steps.work(worker, placer); }));
    }
  });
  for (const absl::Status& one : statuses) status.Update(one);
  return steps.finish ? (*steps.finish)(reading.placers, status) : status;
}

}  // namespace pmukit::ibs::internal
