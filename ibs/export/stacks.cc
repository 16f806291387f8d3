#include <algorithm>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/stream/batch_reader.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/stream/sample_stream.h"
#include "pmukit/ibs/export/folded.h"
#include "pmukit/ibs/export/pprof.h"
#include "pmukit/ibs/export/stack_table.h"
#include "pmukit/ibs/export/stack_weights.h"

namespace pmukit::ibs {
namespace {

using internal::Frame;
using internal::KnownPlace;
using internal::PlacedSample;
using internal::Placer;

// One worker's stacks. Places are named as they come, so that folded stacks, which show only
// functions, are not kept apart by their instructions.
class alignas(64) StackWorker {
 public:
  StackWorker(StackFormat format, internal::NamePool& names)
      : is_folded_(format == StackFormat::kFolded), names_(names) {}

  void Add(const Placer& placer) {
    for (const KnownPlace* const known : placer.named().subspan(frame_of_.size())) {
      frame_of_.push_back(is_folded_ ? Frame(Shown(known->function->name)) : known);
    }
    thread_names_.clear();
    for (const internal::Context& context : placer.batch().contexts) {
      thread_names_.push_back(Shown(context.thread.name));
    }
    events.resize(placer.batch().event_names.size());
    for (const PlacedSample& sample : placer.samples()) {
      const std::span<const uint32_t> stack = placer.StackOf(sample);
      frames_.resize(stack.size());
      for (size_t i = 0; i < stack.size(); ++i) frames_[i] = frame_of_[stack[i]];
      const uint64_t latency =
          sample.is_member() ? 0 : internal::MissLatencyOf(*sample.raw, placer.batch().raw.cpu);
      events[sample.event].Add(sample.period, latency);
      table.Add({{sample.period, internal::Weight{sample.period} * latency},
                 thread_names_[sample.context],
                 frames_,
                 sample.moment,
                 sample.event});
    }
  }

  internal::StackTable table;
  std::vector<internal::EventWeights> events;

 private:
  const std::string* Shown(const std::string* name) {
    return is_folded_ ? internal::FoldedName(name, names_) : name;
  }

  bool is_folded_;
  internal::NamePool& names_;
  std::vector<Frame> frame_of_;                   // By place.
  std::vector<const std::string*> thread_names_;  // By context.
  std::vector<Frame> frames_;
};

// The first that has the weight, or else the first with samples. It tells of those left out.
size_t ChooseEvent(std::span<const internal::EventWeights> events, StackWeight weight,
                   Capture& capture) {
  const auto has = [](StackWeight kind) {
    return [kind](const auto& one) { return one.Has(kind); };
  };
  const auto first = std::ranges::find_if(events, has(weight));
  const size_t chosen =
      (first != events.end() ? first : std::ranges::find_if(events, has(StackWeight::kSamples))) -
      events.begin();
  if (first == events.end() && chosen < events.size()) {
    internal::CaptureAccess::Warn(capture, "none of the chosen samples has a miss latency");
  }
  std::vector<std::string> others;
  for (size_t i = chosen + 1; i < events.size(); ++i) {
    if (events[i].Has(weight)) others.push_back(internal::NameOf(capture.header().events[i]));
  }
  if (!others.empty()) {
    internal::CaptureAccess::Warn(
        capture, absl::StrCat("the stacks are those of the event ",
                              internal::NameOf(capture.header().events[chosen]),
                              " alone; --event picks another: ", absl::StrJoin(others, ", ")));
  }
  return chosen;
}

absl::Status WriteStacks(std::vector<StackWorker> workers, Capture& capture, StackFormat format,
                         StackWeight weight, internal::Write write) {
  std::vector<internal::EventWeights> events(capture.header().events.size());
  for (const StackWorker& worker : workers) {
    for (size_t i = 0; i < worker.events.size(); ++i) events[i].Merge(worker.events[i]);
  }
  internal::StackTable table = std::move(workers.front().table);
  for (; workers.size() > 1; workers.pop_back()) table.Merge(std::move(workers.back().table));
  workers.clear();

  const size_t event = ChooseEvent(events, weight, capture);
  const internal::EventWeights weights =
      event < events.size() ? events[event] : internal::EventWeights();
  std::vector<internal::Stack> stacks = table.TakeStacks();
  std::erase_if(stacks, [&](const internal::Stack& one) { return one.event != event; });
  for (internal::Stack& stack : stacks) stack.weights = weights.Scaled(stack.weights);
  return format == StackFormat::kPprof
             ? WritePprof(std::move(stacks), weight, weights.has_one_period(), write)
             : WriteFolded(stacks, weight, write);
}

}  // namespace

absl::Status ExportStacks(Capture& capture, const Selection& selection, StackFormat format,
                          StackWeight weight,
                          absl::FunctionRef<absl::Status(std::string_view)> write) {
  return pmukit::internal::CatchOutOfMemory([&] {
    internal::SampleStream stream(selection,
                                  {.lines = format == StackFormat::kPprof, .stacks = true});
    std::vector<StackWorker> workers;
    while (workers.size() < stream.workers()) workers.emplace_back(format, stream.names());
    const auto work = [&](size_t i, Placer& placer) {
      workers[i].Add(placer);
      return absl::OkStatus();
    };
    const auto finish = [&](const std::deque<Placer>&, const absl::Status& status) {
      if (status.ok()) stream.WarnIfEmpty(capture);
      return status.ok() ? WriteStacks(std::move(workers), capture, format, weight, write) : status;
    };
    return stream.Read(capture, {.work = work, .finish = finish});
  });
}

}  // namespace pmukit::ibs
