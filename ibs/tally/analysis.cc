#include "pmukit/ibs/tally/analysis.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <ranges>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/stream/batch_reader.h"
#include "pmukit/ibs/tally/bias.h"
#include "pmukit/ibs/tally/call_tree.h"
#include "pmukit/ibs/tally/caveats.h"
#include "pmukit/ibs/stream/data_gaps.h"
#include "pmukit/ibs/stream/sample_stream.h"
#include "pmukit/ibs/sharing/sharing_finder.h"
#include "pmukit/ibs/profile/type_uses.h"
#include "pmukit/ibs/tally/view_merger.h"
#include "pmukit/ibs/payload.h"

namespace pmukit::ibs {
namespace {

using internal::KnownPlace;
using internal::PlacedSample;
using internal::Placer;

// Past so many parts in all, workers merge early. Otherwise each could hold a copy of every key.
constexpr size_t kMostParts = 1 << 19;

internal::Needs NeedsOf(std::span<const Query> queries) {
  internal::Needs needs;
  for (const Query& query : queries) {
    needs.listings |= query.listings;
    needs.lines |=
        (internal::KeysOf(query).Meets({Key::kLine, Key::kAddress}) && !query.listings) ||
        query.view == View::kSharing;
    needs.targets |= query.view == View::kBranches && query.by && !query.listings;
    needs.stacks |= internal::NeedsStacks(query) || query.call_tree;
    needs.callers |= internal::NeedsStacks(query);
    needs.data |= internal::KeysOf(query).Meets(internal::kDataKeys);
  }
  return needs;
}

bool ShowsTypes(const Query& query) {
  return !query.listings &&
         internal::KeysOf(query).Meets({Key::kType, Key::kMember, Key::kVariable});
}

bool NeedsFacts(const Query& query) {
  return query.view != View::kSamples || internal::KeysOf(query).Has(Key::kPage) || query.call_tree;
}

// One worker's sums of one event.
struct EventTallies {
  internal::EventKind kind;
  std::vector<internal::ViewTally> views;  // By query.
  internal::TypeTally types = {};
};

// The merged sums of one event.
struct EventResults {
  std::vector<ViewResult> results;  // By query.
  std::vector<internal::ViewMerger> mergers;
  std::optional<internal::TypeUses> type_uses;
};

// What one worker has added up, and not yet merged.
struct alignas(64) Worker {
  EventTallies& TalliesOf(const internal::EventKind& kind, std::span<const Query> queries) {
    auto found = events.find(kind.key);
    if (found == events.end()) {
      found = events.emplace(kind.key, EventTallies{kind, {queries.begin(), queries.end()}}).first;
    }
    return found->second;
  }

  void Count(const Placer& placer) {
    uses.resize(placer.batch().event_names.size());
    for (const PlacedSample& sample : placer.samples()) {
      internal::EventUse& use = uses[sample.event];
      ++use.samples;
      if (!sample.raw->payload.empty()) {
        use.control |= internal::PayloadReader(sample.raw->payload).Next();
      }
      before_first_time = std::min(before_first_time, sample.moment.time - 1);  // Time 0 wraps.
      last_time = std::max(last_time, sample.moment.time);
    }
  }

  void AddStacks(const Placer& placer, internal::NamePool& names) {
    std::vector<uint32_t> roots;
    for (const internal::EventKind& kind : *placer.batch().events)
      roots.push_back(call_tree.ChildOf(0, names.Intern(kind.name)));
    for (size_t i = 0; i < facts.size(); ++i) {
      const PlacedSample& sample = placer.samples()[i];
      const internal::Weight latency =
          internal::Weight{sample.period} * facts[i].Get(Latency::kDcMiss).value_or(0);
      uint32_t node = roots[sample.event];
      const auto descend = [&](const std::string* name) {
        node = call_tree.ChildOf(node, name);
        call_tree.Add(node, sample.period, latency);
      };
      call_tree.Add(node, sample.period, latency);
      descend(placer.batch().contexts[sample.context].thread.name);
      for (const uint32_t place : placer.StackOf(sample) | std::views::reverse)
        descend(placer.named()[place]->function->name);
    }
  }

  size_t size() const {
    size_t parts = threads.size();
    for (const auto& [key, event] : events) {
      for (const internal::ViewTally& view : event.views) parts += view.size();
    }
    return parts;
  }

  std::vector<internal::Facts> facts;  // Of its batch.
  std::span<KnownPlace* const> places;
  internal::ThreadIndex threads;
  std::map<std::string, EventTallies> events;                     // By key.
  std::shared_ptr<const std::vector<internal::EventKind>> kinds;  // Of its last batch.
  internal::AccessTally accesses;
  internal::ContendedMappings contended;
  internal::CallTree call_tree;
  std::vector<internal::EventUse> uses;
  internal::CaveatCounts caveats;
  uint64_t before_first_time = UINT64_MAX;
  uint64_t last_time = 0;
};

}  // namespace

class Analysis::State {
 public:
  State(std::span<const Query> queries, Selection selection, bool with_timeline)
      : results(queries.begin(), queries.end()),
        queries_(queries.begin(), queries.end()),
        with_timeline_(with_timeline),
        needs_facts_(with_timeline || std::ranges::any_of(queries, NeedsFacts)),
        needs_types_(std::ranges::any_of(queries, internal::NeedsLayouts)),
        shows_types_(std::ranges::any_of(queries, ShowsTypes)),
        filters_types_(selection.filter.type),
        has_symbols_(selection.symbols != nullptr),
        stream_(std::move(selection), NeedsOf(queries)) {
    if (std::ranges::count(queries, View::kSharing, &Query::view) > 0) {
      sharing.emplace(stream_.namer());
    }
    if (needs_types_) type_uses = &no_type_uses_;
    if (std::ranges::any_of(queries, &Query::call_tree)) call_tree.emplace();
  }

  std::string WhyNoSamples() const { return stream_.WhyNoSamples(); }
  internal::Namer& namer() { return stream_.namer(); }

  absl::Status Add(Capture& capture) {
    PMUKIT_RETURN_IF_ERROR(exhausted_);
    SwapChosen();
    absl::Status status = pmukit::internal::CatchOutOfMemory([&] { return Read(capture); });
    if (absl::IsResourceExhausted(status)) {
      exhausted_ = status;
      for (internal::ViewMerger* const merger : Mergers()) merger->DropUnfinished();
    }
    ChooseEvents();
    return status;
  }

  std::vector<ViewResult> results;
  std::optional<internal::SharingFinder> sharing;
  const internal::TypeUses* type_uses = nullptr;
  std::optional<internal::CallTree> call_tree;
  std::vector<internal::Origin> origins;
  Timeline timeline;
  std::map<std::string, uint64_t> samples_by_event;
  std::optional<std::pair<uint64_t, uint64_t>> times;
  uint64_t lost = 0;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

 private:
  absl::Status Read(Capture& capture) {
    std::vector<Worker> workers(stream_.workers());
    const uint64_t samples_before = stream_.samples_read();
    std::optional<uint64_t> origin;
    origins.push_back({capture.name()});
    const auto work = [&](size_t i, Placer& placer) { return Work(workers[i], placer); };
    const auto emit = [&](size_t i, const Placer& placer) {
      AddToTimeline(workers[i], placer, origin);
      return absl::OkStatus();
    };
    // What came before damage in the capture still counts.
    const auto finish = [&](const std::deque<Placer>& placers, const absl::Status& status) {
      if (absl::IsResourceExhausted(status)) return status;
      PMUKIT_RETURN_IF_ERROR(Finish(workers, placers));
      return status;
    };
    internal::SampleStream::Steps steps = {.work = work, .finish = finish};
    if (with_timeline_) steps.emit.emplace(emit);
    PMUKIT_RETURN_IF_ERROR(stream_.Read(capture, steps));
    origins.back().samples = stream_.samples_read() - samples_before;
    AddTotals(capture, workers);
    return absl::OkStatus();
  }

  void FindFacts(Worker& worker, const Placer& placer) const {
    worker.facts.resize(placer.samples().size());
    if (!needs_facts_) return;
    std::ranges::transform(placer.samples(), worker.facts.begin(),
                           [&](const PlacedSample& one) { return placer.FactsOf(one); });
  }

  absl::Status Work(Worker& worker, Placer& placer) {
    worker.Count(placer);
    worker.kinds = placer.batch().events;
    worker.threads.StartBatch(placer.batch());
    worker.facts.clear();
    placer.ForEachEvent([&](const internal::EventKind& kind) {
      EventTallies& event = worker.TalliesOf(kind, queries_);
      FindFacts(worker, placer);
      if (needs_facts_) worker.caveats.Add(worker.facts);
      for (internal::ViewTally& view : event.views) view.Add(placer, worker.threads, worker.facts);
      if (sharing) worker.accesses.Add(placer, worker.threads, worker.facts);
      if (sharing && has_symbols_) worker.contended.Add(placer, worker.facts);
      if (needs_types_) event.types.Add(placer, worker.facts);
      if (call_tree) worker.AddStacks(placer, stream_.names());
    });
    if (with_timeline_ && worker.facts.size() != placer.samples().size()) FindFacts(worker, placer);
    const bool is_full = worker.size() > kMostParts / stream_.workers();
    if (!is_full && !worker.accesses.full()) return absl::OkStatus();
    placer.places().Share();
    worker.places = placer.places().known();
    return Merge({&worker, 1}, is_full, 1);
  }

  // It always takes the accesses. Names come first, since some keys are names.
  absl::Status Merge(std::span<Worker> workers, bool with_views, size_t jobs) {
    std::vector<KnownPlace*> wanted;
    // By event and query.
    std::map<std::pair<std::string, size_t>, std::vector<internal::ViewMerger::Input>> inputs;
    for (Worker& worker : workers) {
      worker.accesses.ListPlaces(worker.places, wanted);
      for (auto& [key, event] : worker.events) {
        for (size_t i = 0; with_views && i < queries_.size(); ++i) {
          internal::ViewMerger::ListKeyPlaces(
              inputs[{key, i}].emplace_back(&event.views[i], worker.places, &worker.threads),
              wanted);
        }
      }
    }
    PMUKIT_RETURN_IF_ERROR(stream_.namer().Name(wanted, jobs));
    const std::lock_guard lock(merging_);
    for (const Worker& worker : workers) {
      for (const auto& [key, event] : worker.events) AddEvent(event.kind);
    }
    for (const auto& [which, some] : inputs) {
      PMUKIT_RETURN_IF_ERROR(events_.at(which.first).mergers[which.second].Merge(some, jobs));
    }
    for (Worker& worker : workers) {
      if (sharing) sharing->Merge(worker.accesses, worker.places, worker.threads);
      if (with_views) worker.threads = {};
    }
    return absl::OkStatus();
  }

  absl::Status Finish(std::span<Worker> workers, const std::deque<Placer>& placers) {
    const size_t jobs = workers.size();
    for (size_t i = 0; i < jobs; ++i) workers[i].places = placers[i].places().known();
    PMUKIT_RETURN_IF_ERROR(Merge(workers, true, jobs));
    // A group whose key is no name needs only its first place named.
    std::vector<KnownPlace*> wanted;
    for (const internal::ViewMerger* const merger : Mergers()) merger->ListFirstPlaces(wanted);
    for (const Worker& worker : workers) {
      for (const auto& [key, event] : worker.events) event.types.ListPlaces(worker.places, wanted);
    }
    RankEvents(workers);
    PMUKIT_RETURN_IF_ERROR(stream_.namer().Name(wanted, jobs));
    for (internal::ViewMerger* const merger : Mergers()) {
      PMUKIT_RETURN_IF_ERROR(merger->EndCapture(jobs));
    }
    for (size_t i = 0; i < jobs; ++i) {
      for (const auto& [key, event] : workers[i].events) {
        if (needs_types_) events_.at(key).type_uses->Merge(event.types, workers[i].places);
      }
      if (call_tree) call_tree->Merge(std::exchange(workers[i].call_tree, {}));
      if (shows_types_ || filters_types_) gaps_.Merge(placers[i].gaps(), stream_.namer());
    }
    if (sharing && has_symbols_) NameContendedData(workers);
    return absl::OkStatus();
  }

  void AddEvent(const internal::EventKind& kind) {
    const auto [entry, is_new] = events_.try_emplace(kind.key);
    if (!is_new) return;
    EventResults& event = entry->second;
    for (const Query& query : queries_) event.results.emplace_back(query, kind);
    for (ViewResult& result : event.results) {
      event.mergers.emplace_back(result, stream_.workers(), stream_.namer(), stream_.data_namer());
    }
    event.type_uses.emplace(stream_.data_namer());
  }

  std::vector<internal::ViewMerger*> Mergers() {
    std::vector<internal::ViewMerger*> mergers;
    for (auto& [key, event] : events_) {
      for (internal::ViewMerger& merger : event.mergers) mergers.push_back(&merger);
    }
    return mergers;
  }

  // By their first capture, and then as its header lists them.
  void RankEvents(std::span<const Worker> workers) {
    std::set<std::pair<size_t, EventResults*>> found;
    for (const Worker& worker : workers) {
      for (const auto& [key, event] : worker.events) {
        const auto kind = std::ranges::find(*worker.kinds, key, &internal::EventKind::key);
        found.emplace(kind - worker.kinds->begin(), &events_.at(key));
      }
    }
    for (const auto& [index, event] : found) {
      if (std::ranges::count(ranked_, event) == 0) ranked_.push_back(event);
    }
  }

  // Moves the chosen events' results into `results`, or back.
  void SwapChosen() {
    for (size_t i = 0; i < chosen_.size(); ++i) {
      if (chosen_[i] != nullptr) std::swap(results[i], chosen_[i]->results[i]);
    }
  }

  // Each view takes the first event that has latencies for it, or else samples.
  void ChooseEvents() {
    chosen_.assign(queries_.size(), nullptr);
    for (size_t i = 0; i < queries_.size(); ++i) {
      std::vector<EventResults*> events;
      std::ranges::copy_if(ranked_, std::back_inserter(events), [&](const EventResults* one) {
        return one->results[i].total().samples() != 0;
      });
      std::ranges::stable_partition(events, [&](const EventResults* one) {
        return one->results[i].total().weighted_latency() > 0;
      });
      if (events.empty()) continue;
      chosen_[i] = events.front();
      if (internal::NeedsLayouts(queries_[i])) type_uses = &*chosen_[i]->type_uses;
      if (events.size() == 1) continue;
      const auto name = [&](std::string* text, const EventResults* one) {
        *text += one->results[i].event().name;
      };
      const std::string note =
          absl::StrCat("the ", NameOf(queries_[i].view), " view is of the event ",
                       chosen_[i]->results[i].event().name, " alone; --event picks another: ",
                       absl::StrJoin(std::span(events).subspan(1), ", ", name));
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
    SwapChosen();
  }

  void NameContendedData(std::span<Worker> workers) {
    internal::ContendedMappings mappings;
    std::vector<KnownPlace*> places;
    for (Worker& worker : workers) {
      mappings.Merge(std::exchange(worker.contended, {}));
      places.insert(places.end(), worker.places.begin(), worker.places.end());
    }
    sharing->NameData(mappings, places, stream_.data_namer());
  }

  void AddToTimeline(const Worker& worker, const Placer& placer, std::optional<uint64_t>& origin) {
    for (size_t i = 0; i < worker.facts.size(); ++i) {
      const uint64_t time = placer.samples()[i].moment.time;
      if (time == 0) continue;
      if (!origin) origin = time;
      for (Timeline* const one : {&timeline, &origins.back().timeline}) {
        one->Add(time - std::min(time, *origin), worker.facts[i].Get(Latency::kDcMiss).value_or(0));
      }
    }
  }

  void AddTotals(const Capture& capture, std::span<const Worker> workers) {
    std::vector<internal::EventUse> uses(capture.header().events.size());
    for (const Worker& worker : workers) {
      caveats_.Merge(worker.caveats);
      for (size_t i = 0; i < worker.uses.size(); ++i) {
        uses[i].samples += worker.uses[i].samples;
        uses[i].control |= worker.uses[i].control;
      }
      if (worker.last_time == 0) continue;
      const auto [first, last] = times.value_or(std::pair(UINT64_MAX, uint64_t{0}));
      times = {std::min(first, worker.before_first_time + 1), std::max(last, worker.last_time)};
    }
    for (size_t i = 0; i < uses.size(); ++i) {
      if (uses[i].samples == 0) continue;
      samples_by_event[internal::NameOf(capture.header().events[i])] += uses[i].samples;
    }
    Describe(capture, uses, origins.back());
    lost += capture.lost();
    std::ranges::move(capture.warnings(), std::back_inserter(warnings));
    // The last notes are of all captures together.
    notes.resize(biases_.size());
    for (std::string& note : BiasesOf(capture, uses, queries_)) {
      if (biases_.insert(note).second) notes.push_back(std::move(note));
    }
    std::ranges::move(caveats_.Notes(queries_), std::back_inserter(notes));
    std::ranges::move(gaps_.Notes(filters_types_), std::back_inserter(notes));
  }

  const std::vector<Query> queries_;
  const bool with_timeline_;
  const bool needs_facts_;
  const bool needs_types_;
  const bool shows_types_;
  const bool filters_types_;
  const bool has_symbols_;
  internal::SampleStream stream_;
  std::set<std::string> biases_;
  internal::CaveatCounts caveats_;
  internal::DataGaps gaps_;
  std::mutex merging_;
  std::map<std::string, EventResults> events_;  // By key.
  std::vector<EventResults*> ranked_;
  std::vector<EventResults*> chosen_;  // By query.
  const internal::TypeUses no_type_uses_{stream_.data_namer()};
  absl::Status exhausted_;  // Once memory has run out, nothing more is added.
};

Analysis::Analysis(std::span<const Query> queries, Selection selection, bool with_timeline)
    : state_(std::make_shared<State>(queries, std::move(selection), with_timeline)) {}

absl::Status Analysis::Add(Capture& capture) { return state_->Add(capture); }

std::span<const ViewResult> Analysis::results() const { return state_->results; }
std::vector<ContendedLine> Analysis::ContendedLines() const {
  return state_->sharing ? state_->sharing->Lines() : std::vector<ContendedLine>();
}
const internal::TypeUses* Analysis::type_uses() const { return state_->type_uses; }
const internal::CallTree* Analysis::call_tree() const {
  return state_->call_tree ? &*state_->call_tree : nullptr;
}
std::span<const internal::Origin> Analysis::origins() const { return state_->origins; }
internal::Namer& Analysis::namer() const { return state_->namer(); }
const Timeline& Analysis::timeline() const { return state_->timeline; }
const std::map<std::string, uint64_t>& Analysis::samples_by_event() const {
  return state_->samples_by_event;
}
std::optional<std::pair<uint64_t, uint64_t>> Analysis::times() const { return state_->times; }
std::string Analysis::WhyNoSamples() const { return state_->WhyNoSamples(); }
uint64_t Analysis::lost() const { return state_->lost; }
const std::vector<std::string>& Analysis::notes() const { return state_->notes; }
const std::vector<std::string>& Analysis::warnings() const { return state_->warnings; }

}  // namespace pmukit::ibs
