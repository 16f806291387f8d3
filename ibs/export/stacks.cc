#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/export/folded.h"
#include "pmukit/ibs/export/pprof.h"
#include "pmukit/ibs/export/stack_weights.h"
#include "pmukit/ibs/profile/stack_table.h"
#include "pmukit/ibs/stream/batch_reader.h"
#include "pmukit/ibs/stream/sample_stream.h"
#include "pmukit/ibs/tally/stack_tally.h"

namespace pmukit::ibs {
namespace {

using internal::EventWeights;
using internal::Placer;

struct Worker {
  void Add(Placer& placer) {
    placer.ForEachEvent([&](const internal::EventKind& event) {
      stacks.Add(placer, event);
      EventWeights& weights = events[event.id];
      weights.kind = event;
      for (const internal::PlacedSample& sample : placer.samples())
        weights.AddPeriod(sample.period);
    });
  }

  internal::StackTally stacks;
  std::map<uint32_t, EventWeights> events = {};
};

// The first that has the weight, or else the first. A clock tells time better than IBS. It tells of
// those left out.
uint32_t ChooseEvent(const std::map<uint32_t, EventWeights>& events, StackWeight weight,
                     Capture& capture) {
  std::vector<uint32_t> ids;
  for (const auto& [id, event] : events) {
    if (event.Has(weight)) ids.push_back(id);
  }
  if (ids.empty()) {
    if (!events.empty())
      internal::CaptureAccess::Warn(capture, "none of the chosen samples has a miss latency");
    return events.empty() ? 0 : events.begin()->first;
  }
  const auto is_clock = [&](uint32_t id) { return events.at(id).kind.is_clock; };
  if (std::ranges::any_of(ids, is_clock)) {
    std::erase_if(ids, [&](uint32_t id) { return events.at(id).kind.is_ibs; });
  }
  const auto append_name = [&](std::string* text, uint32_t id) {
    *text += events.at(id).kind.name;
  };
  if (ids.size() > 1) {
    internal::CaptureAccess::Warn(
        capture, absl::StrCat("the stacks are those of the event ",
                              events.at(ids.front()).kind.name, " alone; --event picks another: ",
                              absl::StrJoin(std::span(ids).subspan(1), ", ", append_name)));
  }
  return ids.front();
}

// The stacks of one event, in its unit. Their frames lie in `table`.
std::pair<std::vector<internal::Stack>, EventWeights> Merge(std::vector<Worker> workers,
                                                            StackWeight weight, Capture& capture,
                                                            internal::StackTable& table) {
  std::map<uint32_t, EventWeights> events;
  for (Worker& worker : workers) {
    for (const auto& [id, event] : worker.events) events[id].Merge(event);
    table.Merge(std::move(worker.stacks.table));
  }
  std::vector<internal::Stack> stacks = table.TakeStacks();
  for (const internal::Stack& stack : stacks) events[stack.event].AddWeights(stack.weights);
  const uint32_t event = ChooseEvent(events, weight, capture);
  const EventWeights& weights = events[event];
  std::erase_if(stacks, [&](const internal::Stack& one) { return one.event != event; });
  for (internal::Stack& stack : stacks) stack.weights = weights.Scaled(stack.weights);
  return {std::move(stacks), weights};
}

// By id.
std::vector<const internal::KnownPlace*> PlacesOf(const std::deque<Placer>& placers) {
  std::vector<const internal::KnownPlace*> places;
  for (const Placer& placer : placers) {
    for (const internal::KnownPlace* const known : placer.named()) {
      places.resize(std::max<size_t>(places.size(), known->id + 1));
      if (!known->is_outer()) places[known->id] = known;
    }
  }
  return places;
}

}  // namespace

absl::Status ExportStacks(Capture& capture, const Selection& selection, StackFormat format,
                          StackWeight weight,
                          absl::FunctionRef<absl::Status(std::string_view)> write) {
  return pmukit::internal::CatchOutOfMemory([&] {
    const bool is_folded = format == StackFormat::kFolded;
    internal::SampleStream stream(selection,
                                  {.lines = !is_folded, .stacks = true, .names_alone = is_folded});
    std::vector<Worker> workers(stream.workers(),
                                {{is_folded ? internal::FoldedName : nullptr, stream.names()}});
    const auto work = [&](size_t i, Placer& placer) {
      workers[i].Add(placer);
      return absl::OkStatus();
    };
    const auto finish = [&](const std::deque<Placer>& placers, const absl::Status& status) {
      PMUKIT_RETURN_IF_ERROR(status);
      stream.WarnIfEmpty(capture);
      internal::StackTable table;
      auto [stacks, event] = Merge(std::move(workers), weight, capture, table);
      return is_folded ? WriteFolded(stacks, stream.names().Texts(), weight, write)
                       : WritePprof(std::move(stacks), PlacesOf(placers), weight,
                                    event.has_one_period(), selection.symbols, write);
    };
    return stream.Read(capture, {.work = work, .finish = finish});
  });
}

}  // namespace pmukit::ibs
