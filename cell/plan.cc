#include "pmukit/cell/plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <tuple>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "pmukit/cell/bus.h"
#include "pmukit/cell/describe.h"
#include "pmukit/common/base/partition.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::cell {
namespace {

using internal::Feed;

constexpr size_t kMostEvents = 4096;

Feed FeedOrNone(const Event& event) {
  const Group* const group = GroupOf(event.signal);
  return group == nullptr ? Feed() : internal::FeedOf(event, *group);
}

absl::Status CheckEach(std::span<const Event> events, Width width) {
  if (events.size() > kMostEvents) {
    return absl::InvalidArgumentError(
        absl::StrCat("more than ", kMostEvents, " events cannot be planned"));
  }
  absl::flat_hash_set<uint32_t> signals(events.size());
  for (size_t i = 0; i < events.size(); ++i) {
    const Packed<Run, Refusal> alone = PackRun(events.subspan(i, 1), width);
    if (!alone.ok()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "event ", i + 1, ": ", ToStatus(alone.refusal(), events.subspan(i, 1), width).message()));
    }
    if (signals.insert(events[i].signal).second) continue;
    const size_t first = std::ranges::find(events, events[i]) - events.begin();
    if (first < i) {
      return absl::InvalidArgumentError(absl::StrCat("event ", i + 1, ": ",
                                                     internal::NameAndNumber(events[i].signal),
                                                     " is a duplicate of event ", first + 1));
    }
  }
  return absl::OkStatus();
}

// Events that fit the same runs get the same number.
std::vector<int> KindsOf(std::span<const Event> events) {
  std::map<std::tuple<CountMode, bool, const Group*, int, int>, int> numbers;
  std::vector<int> kinds;
  for (const Event& event : events) {
    const Feed feed = FeedOrNone(event);
    const std::tuple key(event.mode, event.signal == kSpuCycles, feed.group, feed.spe, feed.words);
    kinds.push_back(numbers.try_emplace(key, numbers.size()).first->second);
  }
  return kinds;
}

// For events of one count mode that can have company.
size_t LowerBoundOfMode(std::span<const Event> events, size_t counters) {
  const auto runs_for = [&](size_t count) { return (count + counters - 1) / counters; };
  using Source = std::pair<const Group*, int>;
  std::map<std::pair<Source, int>, size_t> by_slot;
  std::array<std::map<Source, size_t>, internal::kWords> by_only_word;
  for (const Event& event : events) {
    const Feed feed = FeedOrNone(event);
    if (feed.group == nullptr) continue;
    const Source source = {feed.group, feed.spe};
    ++by_slot[{source, feed.half}];
    if (std::has_single_bit(feed.words)) {
      ++by_only_word[std::countr_zero(feed.Taken(std::countr_zero(feed.words)))][source];
    }
  }
  const auto sum_of_runs = [&](const auto& counts) {
    size_t sum = 0;
    for (const auto& [key, count] : counts) sum += runs_for(count);
    return sum;
  };
  // A run has so many counters, two slots, and one source on each word.
  size_t bound = std::max(runs_for(events.size()), (sum_of_runs(by_slot) + 1) / 2);
  for (const auto& sources : by_only_word) bound = std::max(bound, sum_of_runs(sources));
  return bound;
}

std::vector<Event> EventsAt(std::span<const Event> events, std::span<const size_t> indexes) {
  std::vector<Event> some;
  some.reserve(indexes.size());
  for (const size_t index : indexes) some.push_back(events[index]);
  return some;
}

// Events that can never share a run are split by themselves.
std::vector<std::vector<size_t>> IndependentParts(std::span<const Event> events) {
  std::vector<std::vector<size_t>> parts(static_cast<size_t>(CountMode::kAll) + 1);
  for (size_t i = 0; i < events.size(); ++i) {
    const bool alone = internal::MustRunAlone(events[i], GroupOf(events[i].signal));
    (alone ? parts.emplace_back() : parts[static_cast<size_t>(events[i].mode)]).push_back(i);
  }
  return parts;
}

pmukit::internal::Partition Split(std::span<const Event> events, Width width) {
  const auto fits = [&](std::span<const int> items) {
    std::array<Event, CountersOf(Width::k16)> some;
    std::ranges::transform(items, some.begin(), [&](int item) { return events[item]; });
    return PackRun({some.data(), items.size()}, width).ok();
  };
  return pmukit::internal::FewestGroups(
      {KindsOf(events), CountersOf(width), LowerBoundOfMode(events, CountersOf(width)), fits});
}

// A clash of two events says more than a lack of counters does.
std::string WhyApart(std::vector<Event> first, std::span<const Event> other, Width width) {
  const auto cause = [&](std::span<const Event> some) {
    const Packed<Run, Refusal> run = PackRun(some, width);
    return run.ok() ? "" : std::string(ToStatus(run.refusal(), some, width).message());
  };
  for (const Event& one : first) {
    for (const Event& another : other) {
      if (std::string clash = cause(std::array{one, another}); !clash.empty()) return clash;
    }
  }
  first.insert(first.end(), other.begin(), other.end());
  return cause(first);
}

}  // namespace

absl::StatusOr<Plan> MakePlan(std::span<const Event> events, Width width) {
  PMUKIT_RETURN_IF_ERROR(CheckEach(events, width));
  // What an event counts changes no fit, and leaving it open would cost a lookup in each trial.
  std::vector<Event> trials(events.begin(), events.end());
  for (Event& event : trials) event.cycles = true;
  Plan plan;
  for (const std::vector<size_t>& part : IndependentParts(events)) {
    const pmukit::internal::Partition partition = Split(EventsAt(trials, part), width);
    plan.lower_bound += partition.lower_bound;
    for (const std::vector<int>& items : partition.groups) {
      PlannedRun& planned = plan.runs.emplace_back();
      for (const int item : items) planned.events.push_back(part[item]);
      planned.run = *PackRun(EventsAt(events, planned.events), width);
    }
  }
  std::ranges::sort(plan.runs, {}, &PlannedRun::events);
  for (size_t i = 1; i < plan.runs.size(); ++i) {
    plan.runs[i].why_apart = WhyApart(EventsAt(trials, plan.runs[0].events),
                                      EventsAt(trials, plan.runs[i].events), width);
  }
  return plan;
}

}  // namespace pmukit::cell
