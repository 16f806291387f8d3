#include "pmukit/ibs/tally/analysis.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <mutex>
#include <utility>

#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/stream/sample_stream.h"
#include "pmukit/ibs/tally/accumulators.h"

namespace pmukit::ibs {
namespace {

using internal::Accumulator;
using internal::Need;
using internal::Placer;
using internal::Stage;
using internal::Worker;

// Past so many sums in all, workers merge early. Otherwise each could hold a copy of every key.
constexpr size_t kMostSums = 1 << 19;
constexpr size_t kFewestSums =
    1 << 14;  // Of one worker, which would otherwise do little but merge.

constexpr pmukit::internal::Diagnostic::Kind kWithoutAddress = {
    .name = "without_address",
    .severity = pmukit::internal::Severity::kNote,
    .of_one =
        "$2 waits for memory have no allocation, since their loads overwrote their own "
        "addresses; without --allocation, --by member names them"};

bool ShowsTypes(Query query) {
  return !query.listings && query.by.Meets({Key::kType, Key::kMember, Key::kVariable, Key::kArray});
}

bool NeedsFacts(Query query) {
  return query.view != View::kSamples || Need(query.by, Stage::kPage);
}

// Gives the batches of one capture to its accumulators.
class Pass {
 public:
  Pass(internal::Namer& namer, size_t workers, bool needs_facts)
      : namer_(namer), needs_facts_(needs_facts) {
    while (workers_.size() < workers) workers_.push_back({.number = workers_.size()});
  }

  void Use(std::unique_ptr<Accumulator> accumulator) {
    all_.push_back(owned_.emplace_back(std::move(accumulator)).get());
  }

  absl::Status Add(size_t number, Placer& placer) {
    Worker& worker = workers_[number];
    worker.placer = &placer;
    worker.threads.StartBatch(placer.batch());
    placer.ForEachEvent([&](const internal::EventKind& event) {
      worker.facts.resize(placer.samples().size());
      for (size_t i = 0; needs_facts_ && i < worker.facts.size(); ++i)
        worker.facts[i] = placer.FactsOf(placer.samples()[i]);
      for (Accumulator* const one : all_) one->Add(worker, event);
    });
    size_t size = worker.threads.size();
    std::vector<Accumulator*> full;
    for (Accumulator* const one : all_) {
      size += one->SizeOf(worker);
      if (one->IsFull(worker)) full.push_back(one);
    }
    const bool merges_all = size > std::max(kMostSums / workers_.size(), kFewestSums);
    if (!merges_all && full.empty()) return absl::OkStatus();
    placer.places().Share();
    PMUKIT_RETURN_IF_ERROR(Merge(merges_all ? all_ : full, {&worker, 1}));
    if (merges_all) worker.threads = {};
    return absl::OkStatus();
  }

  absl::Status End(const std::deque<Placer>& placers) {
    for (Worker& worker : workers_) worker.placer = &placers[worker.number];
    PMUKIT_RETURN_IF_ERROR(Merge(all_, workers_));
    for (Accumulator* const one : all_) PMUKIT_RETURN_IF_ERROR(one->EndCapture(workers_));
    return absl::OkStatus();
  }

 private:
  // Names come first, since some keys are names.
  absl::Status Merge(std::span<Accumulator* const> accumulators, std::span<const Worker> workers) {
    std::vector<internal::KnownPlace*> places;
    for (Accumulator* const one : accumulators) {
      for (const Worker& worker : workers) one->ListPlaces(worker, places);
    }
    PMUKIT_RETURN_IF_ERROR(namer_.Name(places, workers.size()));
    for (Accumulator* const one : accumulators) {
      std::unique_lock lock(merging_, std::defer_lock);
      if (!one->merges_at_once()) lock.lock();
      PMUKIT_RETURN_IF_ERROR(one->Merge(workers, workers.size()));
    }
    return absl::OkStatus();
  }

  internal::Namer& namer_;
  const bool needs_facts_;
  std::vector<Worker> workers_;
  std::vector<std::unique_ptr<Accumulator>> owned_;
  std::vector<Accumulator*> all_;
  std::mutex merging_;
};

}  // namespace

internal::Needs internal::NeedsOf(std::span<const Query> queries) {
  internal::Needs needs = {.is_of_memory_alone = true};
  for (const Query& query : queries) {
    needs.lines |= Need(query.by, Stage::kLine) && !query.listings && !query.finds_lines_later;
    needs.targets |= query.view == View::kBranches && !query.by.empty() && !query.listings;
    needs.stacks |= internal::NeedsStacks(query) || query.call_tree;
    needs.callers |= internal::NeedsStacks(query);
    needs.allocations |= query.by.Has(Key::kAllocation);
    needs.allocations_if_logged |= query.patterns;
    needs.data |= Need(query.by, Stage::kData) || query.patterns;
    needs.is_of_memory_alone &=
        !Need(query.by, Stage::kData) || (internal::IsOfMemory(query.view) && !query.layouts);
    needs.waits |= Need(query.by, Stage::kData | Stage::kPage);
    needs.stalls |= internal::IsOfMemory(query.view);
    needs.names_alone |= query.view == View::kSamples && query.by.Has(Key::kSymbol);
  }
  needs.names_alone &= !needs.lines && std::ranges::none_of(queries, [](Query query) {
    return query.listings || query.view == View::kSharing ||
           query.by.Meets({Key::kAddress, Key::kLine});
  });
  return needs;
}

Analysis::Analysis(std::span<const Query> queries, Selection selection, bool with_timeline)
    : Analysis(queries, std::move(selection), with_timeline, nullptr) {}

Analysis::Analysis(std::span<const Query> queries, Selection selection, bool with_timeline,
                   std::shared_ptr<internal::SampleStream> stream)
    : Profile({.names = {}, .results = std::vector<ViewResult>(queries.begin(), queries.end())}),
      selection_(std::move(selection)),
      with_timeline_(with_timeline),
      stream_(stream ? std::move(stream)
                     : std::make_shared<internal::SampleStream>(selection_,
                                                                internal::NeedsOf(queries))) {
  sums().names = stream_->shared_names();
  if (std::ranges::count(queries, View::kSharing, &Query::view) > 0) {
    sharing_ = std::make_shared<internal::SharingFinder>(stream_->namer());
  }
}

absl::Status Analysis::Add(Capture& capture) {
  PMUKIT_RETURN_IF_ERROR(exhausted_);
  absl::Status status = pmukit::internal::CatchOutOfMemory([&] { return Read(capture); });
  if (absl::IsResourceExhausted(status)) exhausted_ = status;
  return status;
}

absl::Status Analysis::Read(Capture& capture, bool is_kept) {
  const auto asks = [&](auto test) {
    return std::ranges::any_of(results(), test, &ViewResult::query);
  };
  sums().origins.push_back({capture.name()});
  const internal::Setup setup = {sums(), capture, stream_->namer(), stream_->workers()};
  Pass pass(setup.namer, setup.workers, with_timeline_ || asks(NeedsFacts));
  pass.Use(TotalsAccumulator(setup));
  for (ViewResult& result : sums().results) pass.Use(ViewAccumulator(setup, result));
  if (asks(internal::NeedsLayouts)) pass.Use(TypeAccumulator(setup));
  if (asks(internal::NeedsCodeUses)) pass.Use(CodeAccumulator(setup));
  if (asks(&Query::call_tree)) pass.Use(StackAccumulator(setup));
  if (with_timeline_) pass.Use(TimelineAccumulator(setup));
  if (sharing_) pass.Use(SharingAccumulator(setup, *sharing_));

  const auto work = [&](size_t worker, Placer& placer) { return pass.Add(worker, placer); };
  // What came before damage in the capture still counts.
  const auto finish = [&](const std::deque<Placer>& placers, const absl::Status& status) {
    if (absl::IsResourceExhausted(status)) return status;
    PMUKIT_RETURN_IF_ERROR(pass.End(placers));
    const bool filters_types = selection_.filter.type != nullptr;
    internal::GapCounts gaps;
    for (const Placer& placer : placers) gaps.Merge(placer.gaps());
    if (gaps.waits_without_address != 0) {
      sums().diagnostics.Add({.kind = kWithoutAddress, .weight = gaps.waits_without_address});
    }
    if (filters_types || asks(ShowsTypes))
      NoteGaps(gaps, filters_types, symbols(), sums().diagnostics);
    return status;
  };
  const internal::SampleStream::Steps steps = {.work = work, .finish = finish};
  const absl::Status status =
      is_kept ? stream_->Replay(capture, selection_.filter, steps) : stream_->Read(capture, steps);
  sums().origins.back().samples = stream_->samples_read();
  std::ranges::copy(stream_->sampled_binaries(), std::back_inserter(sums().binaries));
  sums().diagnostics.Merge(capture.diagnostics());
  return status;
}

std::shared_ptr<const internal::RankedLines> Analysis::RankContendedLines(size_t top) const {
  return sharing_ ? sharing_->Rank(top) : std::make_shared<internal::RankedLines>(top);
}

std::vector<ContendedLine> Analysis::ContendedLines() const {
  return RankContendedLines(SIZE_MAX)->First(SIZE_MAX);
}

}  // namespace pmukit::ibs
