#include "pmukit/ibs/analysis/sample_stream.h"

#include <algorithm>
#include <utility>

#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kMostWorkers = 16;

}  // namespace

SampleStream::SampleStream(Selection selection, bool with_lines, Placer::More more)
    : workers_(std::clamp<size_t>(selection.jobs, 1, kMostWorkers)),
      more_(more),
      filter_(std::move(selection.filter), user_code_),
      namer_(selection.symbols, user_code_, with_lines, names_) {}

absl::Status SampleStream::Read(Capture& capture, const Steps& steps) {
  BatchReader reader(capture, names_);
  PlaceRegistry registry;
  std::deque<Placer> placers;
  while (placers.size() < workers_) placers.emplace_back(filter_, registry, namer_, more_);

  const auto take = [&](size_t worker) { return reader.Read(placers[worker].batch()); };
  const auto work = [&](size_t worker) {
    PMUKIT_RETURN_IF_ERROR(placers[worker].Place());
    return steps.work(worker, placers[worker]);
  };
  const auto emit = [&](size_t worker) { return (*steps.emit)(worker, placers[worker]); };
  pmukit::internal::PipelineSteps pipeline = {take, work};
  if (steps.emit) pipeline.emit.emplace(emit);
  absl::Status status = pmukit::internal::RunPipeline(workers_, pipeline);

  registry.Close();
  for (Placer& placer : placers) placer.places().Close();
  if (steps.finish) status = (*steps.finish)(placers, status);
  namer_.EndCapture(registry.places());
  return status;
}

}  // namespace pmukit::ibs::internal
