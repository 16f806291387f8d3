#include "pmukit/ibs/stream/sample_stream.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/stream/batch_reader.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kMostWorkers = 16;

constexpr pmukit::internal::Diagnostic::Kind kGuest = {
    .name = "guest",
    .of_one =
        "code that ran in a virtual machine's guest is shown as [unknown], and its data has "
        "no names, since the host does not know the guest's mappings"};

bool HasChains(const perfdata::Event& event) {
  return (event.attr.sample_type & PERF_SAMPLE_CALLCHAIN) != 0;
}

}  // namespace

SampleStream::SampleStream(Selection selection, Needs needs)
    : workers_(std::clamp<size_t>(selection.jobs, 1, kMostWorkers)),
      needs_{needs.lines,
             needs.targets,
             needs.stacks || selection.filter.on_stack,
             needs.names,
             needs.callers || selection.filter.on_stack,
             needs.data || selection.filter.type},
      filter_(std::move(selection.filter), user_code_),
      namer_(selection.symbols, user_code_,
             {.lines = needs.lines,
              .inlined = selection.inlined,
              .aliases = filter_.symbol || filter_.on_stack,
              .binaries = needs.listings},
             names_) {}

std::string SampleStream::WhyNoSamples() const {
  if (samples_passed_ != 0) return "";
  if (samples_read_ == 0) return "there are no samples";
  return absl::StrCat("of ", samples_read(), " samples, none passes the filters");
}

void SampleStream::WarnIfEmpty(Capture& capture) const {
  if (samples_passed_ == 0) CaptureAccess::Warn(capture, WhyNoSamples());
}

void SampleStream::WeighWarnings(const std::deque<Placer>& placers, Capture& capture) {
  pmukit::internal::Diagnostic guest = {.kind = kGuest};
  for (const Placer& placer : placers) {
    namer_.AddSamples(placer.places().known(), placer.counts().by_place);
    guest.weight += placer.counts().of_guests;
  }
  if (guest.weight == 0) return;
  if (namer_.loader() != nullptr) return namer_.loader()->Warn(guest);
  CaptureAccess::Warn(capture, guest.Message());
}

absl::Status SampleStream::Read(Capture& capture, const Steps& steps) {
  if ((needs_.names || needs_.stacks) && !filter_.drops_samples()) {
    PMUKIT_RETURN_IF_ERROR(namer_.Preload(capture.header().build_ids, workers_));
  }
  BatchReader reader(
      capture, names_,
      {.joins_deferred_chains = needs_.stacks, .maps_kernel = namer_.names_unmapped_kernel()});
  PlaceRegistry registry;
  std::deque<Placer> placers;
  while (placers.size() < workers_)
    placers.emplace_back(filter_, registry, namer_, data_namer_, needs_);

  const auto take = [&](size_t worker) { return reader.Read(placers[worker].batch()); };
  const auto work = [&](size_t worker) {
    PMUKIT_RETURN_IF_ERROR(placers[worker].Place());
    samples_read_ += placers[worker].batch().raw.samples.size();
    samples_passed_ += placers[worker].samples().size();
    return steps.work(worker, placers[worker]);
  };
  const auto emit = [&](size_t worker) { return (*steps.emit)(worker, placers[worker]); };
  pmukit::internal::PipelineSteps pipeline = {take, work};
  if (steps.emit) pipeline.emit.emplace(emit);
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
  for (const std::string& warning : health.Warnings()) CaptureAccess::Warn(capture, warning);
  if (needs_.callers && std::ranges::none_of(capture.header().events, HasChains)) {
    CaptureAccess::Warn(capture, "it has no call chains, so no caller is known; record with -g");
  }
  if (steps.finish) status = (*steps.finish)(placers, status);
  WeighWarnings(placers, capture);
  namer_.EndCapture();
  return status;
}

}  // namespace pmukit::ibs::internal
