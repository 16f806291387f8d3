#include "pmukit/ebb/plan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/partition.h"
#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb {
namespace {

using internal::PmcOf;

constexpr int kCompanion = -1;

// Some requests as the events to open.
struct Arrangement {
  absl::InlinedVector<Event, 2 * kCounters + 1> events;
  absl::InlinedVector<int, 2 * kCounters + 1> requests;
};

Event OnCounter(Event event, int pmc) {
  return {EventCode(event.code).With<"Pmc">(pmc)->raw(), event.config1};
}

// POWER9 wants its first L2 or L3 event on PMC4: moves one there, or else adds one.
void LeadWithCacheEvent(Arrangement& arrangement) {
  auto& [events, requests] = arrangement;
  const auto find = [&](int pmc) {
    return std::ranges::find_if(
        events, [&](Event event) { return internal::IsCacheEvent(event) && PmcOf(event) == pmc; });
  };
  auto leader = find(4) != events.end() ? find(4) : find(0);
  if (leader == events.end()) {
    const auto any = std::ranges::find_if(events, internal::IsCacheEvent);
    if (any == events.end()) return;
    requests.push_back(kCompanion);
    leader = events.insert(events.end(), Event(*any));
  }
  *leader = OnCounter(*leader, 4);
  const auto request = requests.begin() + (leader - events.begin());
  std::rotate(requests.begin(), request, request + 1);
  std::rotate(events.begin(), leader, leader + 1);
}

// The result is valid if any arrangement is.
Arrangement Arrange(Cpu cpu, std::span<const Counter> all, std::span<const int> chosen) {
  Arrangement arrangement = {{}, {chosen.begin(), chosen.end()}};
  for (const int index : chosen) {
    const Event event = all[index].event;
    arrangement.events.push_back(
        {EventCode(event.code).WithFlag<"Ebb">(true).raw(), event.config1});
  }
  if (cpu == Cpu::kPower9) LeadWithCacheEvent(arrangement);
  uint32_t used = 1;
  for (const Event& event : arrangement.events) used |= 1U << PmcOf(event);
  for (Event& event : arrangement.events) {
    if (PmcOf(event) != 0) continue;
    event = OnCounter(event, std::min(std::countr_one(used), kProgrammableCounters));
    used |= 1U << PmcOf(event);
  }
  return arrangement;
}

// Empty if they can run together.
std::string WhyNotTogether(Cpu cpu, std::span<const Counter> all, std::span<const int> chosen) {
  const Arrangement arrangement = Arrange(cpu, all, chosen);
  const Packed<Group, Refusal> group = PackGroup(cpu, arrangement.events);
  if (group.ok()) return "";
  const auto name = [&](size_t position) {
    const int index = arrangement.requests[position];
    if (index == kCompanion) return std::string("the companion of an L2 or L3 event");
    return absl::StrCat("event ", index + 1, " (", ToString(all[index].event), ")");
  };
  Refusal refusal = group.refusal();
  const int index = arrangement.requests[refusal.event];
  if (refusal.rule == Refusal::Rule::kCounterTaken && PmcOf(all[index].event) == 0) {
    return name(refusal.event) + " finds no free counter";
  }
  // A companion breaks the same rules as the event that it copies.
  return absl::StrCat(
      name(index == kCompanion ? refusal.event + 1 : refusal.event), " ",
      internal::Reason(refusal.rule, cpu, arrangement.events[refusal.event], name(refusal.other)));
}

pmukit::internal::PartitionProblem ProblemOf(Cpu cpu, std::span<const Counter> requests) {
  pmukit::internal::PartitionProblem problem = {{}, kCounters, 0, {}};
  std::map<std::pair<uint64_t, uint64_t>, int> kinds;
  std::array<size_t, kCounters + 1> on_counter = {};
  for (const Counter& request : requests) {
    Event kind = request.event;
    // These events clash only through their counters and shared fields.
    if (!internal::IsCacheEvent(kind) && !internal::IsFabricMatch(kind) && PmcOf(kind) != 0) {
      kind.code &= ~internal::kCodeMask<Cpu::kPower9, "Selector", "Unit", "Combine">;
    }
    problem.kinds.push_back(
        kinds.try_emplace({kind.code, kind.config1}, static_cast<int>(kinds.size())).first->second);
    ++on_counter[PmcOf(request.event)];
  }
  const size_t programmable = requests.size() - on_counter[5] - on_counter[6];
  problem.lower_bound =
      std::max(*std::max_element(on_counter.begin() + 1, on_counter.end()),
               (programmable + kProgrammableCounters - 1) / kProgrammableCounters);
  problem.fits = [=](std::span<const int> chosen) {
    return PackGroup(cpu, Arrange(cpu, requests, chosen).events).ok();
  };
  return problem;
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
  for (int index = 0; index < std::ssize(requests); ++index) {
    const std::string why = WhyNotTogether(cpu, requests, {&index, 1});
    if (!why.empty()) return absl::InvalidArgumentError(why);
  }
  const pmukit::internal::Partition partition = FewestGroups(ProblemOf(cpu, requests));
  Plan plan = {{}, partition.lower_bound};
  for (const std::vector<int>& chosen : partition.groups) {
    PlannedGroup& group = plan.groups.emplace_back();
    const Arrangement arrangement = Arrange(cpu, requests, chosen);
    for (size_t i = 0; i < arrangement.events.size(); ++i) {
      const Event event = arrangement.events[i];
      const int index = arrangement.requests[i];
      group.counters.push_back(
          index == kCompanion
              ? PlannedCounter{std::nullopt, PmcOf(event), {event}}
              : PlannedCounter{index, PmcOf(event), {event, requests[index].period}});
    }
    if (plan.groups.size() == 1) continue;
    std::vector<int> joined = partition.groups.front();
    joined.insert(joined.end(), chosen.begin(), chosen.end());
    group.why_apart = WhyNotTogether(cpu, requests, joined);
  }
  return plan;
}

}  // namespace pmukit::ebb
