#include "pmukit/ebb/arranger.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/ebb/event_fields.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/refusal.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb::internal {
namespace {

constexpr int kCompanion = Arrangement::kCompanion;

Event OnCounter(Event event, int pmc) {
  return {EventCode(event.code).With<"Pmc">(pmc)->raw(), event.config1};
}

// POWER9 wants its first L2 or L3 event on PMC4: moves one there, or else adds one.
void LeadWithCacheEvent(Arrangement& arrangement) {
  auto& [events, requests] = arrangement;
  const auto find = [&](int pmc) {
    return std::ranges::find_if(
        events, [&](Event event) { return IsCacheEvent(event) && PmcOf(event) == pmc; });
  };
  auto leader = find(4) != events.end() ? find(4) : find(0);
  if (leader == events.end()) {
    const auto any = std::ranges::find_if(events, IsCacheEvent);
    if (any == events.end()) return;
    requests.push_back(kCompanion);
    leader = events.insert(events.end(), Event(*any));
  }
  *leader = OnCounter(*leader, 4);
  const auto request = requests.begin() + (leader - events.begin());
  std::rotate(requests.begin(), request, request + 1);
  std::rotate(events.begin(), leader, leader + 1);
}

// Adds the EBB bit and the counters. The result is valid if any order and choice of counters is.
Arrangement ReadyToOpen(Cpu cpu, Arrangement arrangement) {
  for (Event& event : arrangement.events) {
    event.code = EventCode(event.code).WithFlag<"Ebb">(true).raw();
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

// Whether the counters suffice for the last event, given that they do for the others.
bool LastFindsCounter(std::span<const Event> events) {
  const int pmc = PmcOf(events.back());
  if (pmc != 0 && std::ranges::count(events, pmc, PmcOf) > 1) return false;
  return std::ranges::count_if(events, [](Event event) {
           return PmcOf(event) <= kProgrammableCounters;
         }) <= kProgrammableCounters;
}

}  // namespace

Arranger::Arranger(Cpu cpu, std::span<const Counter> requests) : cpu_(cpu) {
  for (const Counter& request : requests) {
    alternatives_.push_back(AlternativesOf(cpu, request.event));
  }
}

uint32_t Arranger::CountersFor(int request, Codes codes) const {
  uint32_t counters = 0;
  for (const Event event : alternatives_[request]) {
    counters |= PmcOf(event) == 0 ? (1U << kProgrammableCounters) - 1 : 1U << (PmcOf(event) - 1);
    if (codes == Codes::kAsGiven) break;
  }
  return counters;
}

Arrangement Arranger::AsGiven(std::span<const int> chosen) const {
  Arrangement arrangement = {{}, {chosen.begin(), chosen.end()}};
  for (const int request : chosen) arrangement.events.push_back(asked(request));
  return arrangement;
}

// Seeks codes for the events from `position` on with which Linux accepts the group. The codes as
// given come first, so it is the later events that give way.
bool Arranger::ChooseCodes(Arrangement& choice, size_t position, size_t swaps_left) const {
  if (position == choice.events.size()) {
    return PackGroup(cpu_, ReadyToOpen(cpu_, choice).events).ok();
  }
  const Alternatives& alternatives = alternatives_[choice.requests[position]];
  for (size_t i = 0; i < (swaps_left == 0 ? 1 : alternatives.size()); ++i) {
    choice.events[position] = alternatives[i];
    if (LastFindsCounter({choice.events.data(), position + 1}) &&
        ChooseCodes(choice, position + 1, i == 0 ? swaps_left : swaps_left - 1)) {
      return true;
    }
  }
  return false;
}

bool Arranger::Fits(std::span<const int> chosen, Codes codes) const {
  Arrangement choice = AsGiven(chosen);
  return ChooseCodes(choice, 0, codes == Codes::kAny ? chosen.size() : 0);
}

Arrangement Arranger::Arrange(std::span<const int> chosen) const {
  Arrangement choice = AsGiven(chosen);
  for (size_t swaps = 0; swaps <= chosen.size(); ++swaps) {
    if (ChooseCodes(choice, 0, swaps)) return ReadyToOpen(cpu_, choice);
  }
  return ReadyToOpen(cpu_, AsGiven(chosen));
}

std::string Arranger::WhyNotAsGiven(std::span<const int> chosen) const {
  const Arrangement arrangement = ReadyToOpen(cpu_, AsGiven(chosen));
  const Refusal refusal = PackGroup(cpu_, arrangement.events).refusal();
  const auto name = [&](size_t position) {
    const int request = arrangement.requests[position];
    if (request == kCompanion) return std::string("the companion of an L2 or L3 event");
    return absl::StrCat("event ", request + 1, " (", ToString(asked(request)), ")");
  };
  const int request = arrangement.requests[refusal.event];
  if (refusal.rule == Refusal::Rule::kCounterTaken && PmcOf(asked(request)) == 0) {
    return name(refusal.event) + " finds no free counter";
  }
  // A companion breaks the same rules as the event that it copies.
  return absl::StrCat(
      name(request == kCompanion ? refusal.event + 1 : refusal.event), " ",
      Reason(refusal.rule, cpu_, arrangement.events[refusal.event], name(refusal.other)));
}

std::string Arranger::WhyNotTogether(std::span<const int> chosen) const {
  // The first clash may be one that an alternative mends, so only the events at fault are kept.
  std::vector<int> clashing(chosen.begin(), chosen.end());
  for (size_t i = chosen.size(); i-- > 0;) {
    std::vector<int> fewer = clashing;
    std::erase(fewer, chosen[i]);
    if (!fewer.empty() && !Fits(fewer, Codes::kAny)) clashing = std::move(fewer);
  }
  std::string why = WhyNotAsGiven(clashing);
  if (std::ranges::none_of(clashing, [&](int request) { return HasAlternatives(request); })) {
    return why;
  }
  std::ranges::sort(clashing);
  for (int& request : clashing) ++request;
  return absl::StrCat(why, ", and no alternative code lets events ",
                      absl::StrJoin(clashing.begin(), clashing.end() - 1, ", "), " and ",
                      clashing.back(), " run together");
}

}  // namespace pmukit::ebb::internal
