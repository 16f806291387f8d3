#include "pmukit/ebb/plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/partition.h"
#include "pmukit/ebb/arranger.h"
#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb {
namespace {

using internal::Arranger;
using internal::Codes;
using internal::PmcOf;
using pmukit::internal::Partition;

// The events that can count only on some set of counters need so many groups.
size_t GroupsForCounters(const Arranger& arranger, Codes codes) {
  std::array<size_t, 1 << kCounters> events_by_set = {};
  for (int request = 0; request < std::ssize(arranger); ++request) {
    ++events_by_set[arranger.CountersFor(request, codes)];
  }
  size_t groups = 0;
  for (uint32_t set = 1; set < events_by_set.size(); ++set) {
    size_t events = 0;
    for (uint32_t part = set; part != 0; part = (part - 1) & set) events += events_by_set[part];
    const size_t counters = std::popcount(set);
    groups = std::max(groups, (events + counters - 1) / counters);
  }
  return groups;
}

// Requests of one kind can stand in for each other in any group.
std::pair<uint64_t, uint64_t> KindOf(const Arranger& arranger, int request, Codes codes) {
  Event kind = arranger.asked(request);
  // These events clash only through their counters and shared fields.
  if (!internal::IsCacheEvent(kind) && !internal::IsFabricMatch(kind) && PmcOf(kind) != 0 &&
      (codes == Codes::kAsGiven || !arranger.HasAlternatives(request))) {
    kind.code &= ~internal::kCodeMask<Cpu::kPower9, "Selector", "Unit", "Combine">;
  }
  const bool has_threshold = EventCode(kind.code).Get<"ThresholdSelect">() != 0;
  return {kind.code, has_threshold ? kind.config1 : 0};
}

// The search starts by placing the requests in this `order`.
Partition Split(const Arranger& arranger, Codes codes, std::span<const int> order) {
  pmukit::internal::PartitionProblem problem = {.kinds = {},
                                                .capacity = kCounters,
                                                .lower_bound = GroupsForCounters(arranger, codes),
                                                .fits = {}};
  std::map<std::pair<uint64_t, uint64_t>, int> kinds;
  for (const int request : order) {
    problem.kinds.push_back(
        kinds.try_emplace(KindOf(arranger, request, codes), static_cast<int>(kinds.size()))
            .first->second);
  }
  problem.fits = [&](std::span<const int> items) {
    absl::InlinedVector<int, kCounters> chosen;
    for (const int item : items) chosen.push_back(order[item]);
    return arranger.Fits(chosen, codes);
  };
  Partition partition = FewestGroups(problem);
  for (std::vector<int>& group : partition.groups) {
    for (int& item : group) item = order[item];
    std::ranges::sort(group);
  }
  std::ranges::sort(partition.groups);
  return partition;
}

// Uses alternative codes only if they save a group, but its lower bound always allows for them.
Partition BestSplit(const Arranger& arranger) {
  std::vector<int> order(arranger.size());
  std::iota(order.begin(), order.end(), 0);
  Partition as_given = Split(arranger, Codes::kAsGiven, order);
  if (std::ranges::none_of(order, [&](int request) { return arranger.HasAlternatives(request); })) {
    return as_given;
  }
  as_given.lower_bound = GroupsForCounters(arranger, Codes::kAny);
  if (as_given.lower_bound == as_given.groups.size()) return as_given;
  // Events with many counters to choose from fill the gaps that the others leave.
  std::ranges::stable_sort(order, {}, [&](int request) {
    return std::popcount(arranger.CountersFor(request, Codes::kAny));
  });
  Partition swapped = Split(arranger, Codes::kAny, order);
  if (swapped.groups.size() < as_given.groups.size()) return swapped;
  return {std::move(as_given.groups), swapped.lower_bound};
}

std::vector<int> Joined(std::vector<int> first, std::span<const int> second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// A search that ran out of steps may leave a group that has no reason to be apart from the first.
void JoinToFirst(const Arranger& arranger, std::vector<std::vector<int>>& groups) {
  for (size_t i = 1; i < groups.size(); ++i) {
    std::vector<int> joined = Joined(groups.front(), groups[i]);
    if (!arranger.Fits(joined, Codes::kAny)) continue;
    std::ranges::sort(joined);
    groups.front() = std::move(joined);
    groups[i].clear();
  }
  std::erase(groups, std::vector<int>());
}

}  // namespace

std::vector<Event> PlannedGroup::events() const {
  std::vector<Event> events;
  events.reserve(counters.size());
  for (const PlannedCounter& planned : counters) events.push_back(planned.counter.event);
  return events;
}

absl::StatusOr<Plan> MakePlan(Cpu cpu, std::span<const Counter> requests) {
  if (requests.size() > kMostPlannedEvents) {
    return absl::InvalidArgumentError(
        absl::StrCat("a plan takes at most ", kMostPlannedEvents, " events"));
  }
  const Arranger arranger(cpu, requests);
  for (int index = 0; index < std::ssize(requests); ++index) {
    if (arranger.Fits({&index, 1}, Codes::kAsGiven)) continue;
    return absl::InvalidArgumentError(arranger.WhyNotTogether({&index, 1}));
  }
  Partition partition = BestSplit(arranger);
  JoinToFirst(arranger, partition.groups);
  Plan plan = {{}, partition.lower_bound};
  for (const std::vector<int>& chosen : partition.groups) {
    PlannedGroup& group = plan.groups.emplace_back();
    const internal::Arrangement arrangement = arranger.Arrange(chosen);
    for (size_t i = 0; i < arrangement.events.size(); ++i) {
      const Event event = arrangement.events[i];
      const int index = arrangement.requests[i];
      group.counters.push_back(
          index == internal::Arrangement::kCompanion
              ? PlannedCounter{std::nullopt, PmcOf(event), {event}}
              : PlannedCounter{index, PmcOf(event), {event, requests[index].period}});
    }
    if (plan.groups.size() == 1) continue;
    group.why_apart = arranger.WhyNotTogether(Joined(partition.groups.front(), chosen));
  }
  return plan;
}

}  // namespace pmukit::ebb
