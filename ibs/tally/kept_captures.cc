#include "pmukit/ibs/tally/kept_captures.h"

#include <mutex>
#include <utility>

#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/stream/sample_stream.h"

namespace pmukit::ibs::internal {

KeptCaptures::KeptCaptures(std::span<const Query> queries, Selection selection, bool with_data)
    : selection_(std::move(selection)) {
  const Filter given = std::move(selection_.filter);
  selection_.filter = {.pids = given.pids,
                       .cpus = given.cpus,
                       .event = given.event,
                       .command = given.command,
                       .in_kernel = given.in_kernel};
  Needs needs = NeedsOf(queries);
  needs.replays = needs.names = needs.stacks = true;
  needs.data |= with_data;
  needs.is_of_memory_alone = false;
  needs.allocations |= given.allocation != nullptr;
  stream_ = std::make_shared<SampleStream>(selection_, needs);
}

absl::Status KeptCaptures::Add(Capture capture) {
  return pmukit::internal::CatchOutOfMemory(
      [&] { return stream_->Keep(captures_.emplace_back(std::move(capture))); });
}

absl::Status KeptCaptures::FindCandidates(const Capture& capture) {
  std::mutex turn;
  const auto find = [&](size_t /*worker*/, Placer& placer) {
    for (const PlacedSample& sample : placer.samples()) {
      const Facts facts = placer.FactsOf(sample);
      if (!TellsOfContention(facts)) continue;
      const std::lock_guard lock(turn);
      candidates_.Add({placer.batch().contexts[sample.context], facts.address});
    }
    return absl::OkStatus();
  };
  return stream_->Replay(capture, {}, {.work = find});
}

absl::StatusOr<Analysis> KeptCaptures::Analyse(std::span<const Query> queries, Filter filter) {
  if (!has_candidates_) {
    for (const Capture& capture : captures_) PMUKIT_RETURN_IF_ERROR(FindCandidates(capture));
    has_candidates_ = true;
  }
  Selection selection = selection_;
  selection.filter = std::move(filter);
  Analysis analysis(queries, std::move(selection), /*with_timeline=*/true, stream_);
  if (analysis.sharing_) {
    analysis.sharing_ = std::make_shared<SharingFinder>(stream_->namer(), candidates_);
  }
  for (Capture& capture : captures_)
    PMUKIT_RETURN_IF_ERROR(analysis.Read(capture, /*is_kept=*/true));
  return analysis;
}

}  // namespace pmukit::ibs::internal
