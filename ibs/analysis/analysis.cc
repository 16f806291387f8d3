#include "pmukit/ibs/analysis/analysis.h"

#include <algorithm>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/analysis/bias.h"

namespace pmukit::ibs {
namespace {

using internal::Facts;
using internal::LocatedBatch;
using More = internal::SampleStream::More;

bool NeedsLines(const Query& query) {
  return query.by == Key::kLine || query.by == Key::kAddress || query.view == View::kSharing;
}
bool NeedsTargets(const Query& query) { return query.view == View::kBranches && query.by; }

}  // namespace

Analysis::Analysis(std::span<const Query> queries, Selection selection, bool with_timeline)
    : stream_(std::move(selection), std::ranges::any_of(queries, NeedsLines),
              std::ranges::any_of(queries, NeedsTargets) ? More::kTargets : More::kNothing),
      results_(queries.begin(), queries.end()),
      with_timeline_(with_timeline) {
  if (std::ranges::count(queries, View::kSharing, &Query::view) > 0) sharing_.emplace();
}

void Analysis::AddTimes(const LocatedBatch& batch, std::span<const Facts> facts,
                        std::optional<uint64_t>& origin) {
  auto [first, last] = times_.value_or(std::pair(UINT64_MAX, uint64_t{0}));
  for (size_t i = 0; i < facts.size(); ++i) {
    const uint64_t time = batch.samples[i].raw->record->time;
    if (time == 0) continue;
    first = std::min(first, time);
    last = std::max(last, time);
    if (!with_timeline_) continue;
    if (!origin) origin = time;
    timeline_.Add(time - std::min(time, *origin), facts[i].Get(Latency::kDcMiss).value_or(0));
  }
  if (last != 0) times_ = {first, last};
}

absl::Status Analysis::Add(Capture& capture) {
  std::vector<std::vector<Facts>> facts(stream_.workers());
  std::vector<internal::EventUse> uses;
  std::optional<uint64_t> origin;
  const auto decode = [&](size_t worker, const LocatedBatch& batch) {
    facts[worker].resize(batch.samples.size());
    std::ranges::transform(batch.samples, facts[worker].begin(), [&](const internal::Located& one) {
      return FactsOf(*one.raw, batch.raw.cpu);
    });
  };
  const auto add = [&](size_t worker, const LocatedBatch& batch) {
    for (ViewResult& result : results_) result.Add(batch, facts[worker]);
    for (size_t i = 0; i < batch.samples.size() && sharing_; ++i) {
      sharing_->Add(facts[worker][i], batch.samples[i].thread, batch.samples[i].site);
    }
    AddTimes(batch, facts[worker], origin);
    CountUses(batch, uses);
    return absl::OkStatus();
  };
  PMUKIT_RETURN_IF_ERROR(stream_.Read(capture, decode, add));
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i].samples != 0) {
      samples_by_event_[internal::NameOf(capture.header().events[i])] += uses[i].samples;
    }
  }
  for (std::string& warning : capture.warnings()) warnings_.push_back(std::move(warning));
  lost_ += capture.lost();
  for (std::string& note : BiasesOf(capture, uses, sharing_.has_value())) {
    notes_.push_back(std::move(note));
  }
  return absl::OkStatus();
}

}  // namespace pmukit::ibs
