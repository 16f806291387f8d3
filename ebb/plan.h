#ifndef PMUKIT_EBB_PLAN_H_
#define PMUKIT_EBB_PLAN_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"

namespace pmukit::ebb {

inline constexpr size_t kMostPlannedEvents = 4096;

struct PlannedCounter {
  // The index of what was asked for. Absent for the event that POWER9 needs on PMC4 before it takes
  // an L2 or L3 event elsewhere.
  std::optional<size_t> request;
  int pmc;
  Counter counter;  // Its code has the counter and the EBB bit, and may be an alternative one.
};

struct PlannedGroup {
  std::vector<PlannedCounter> counters;  // In opening order, leader first.
  std::string why_apart;                 // Why it cannot join the first group.

  std::vector<Event> events() const;
};

struct Plan {
  std::vector<PlannedGroup> groups;
  size_t lower_bound = 0;  // It equals the number of groups if that is proved least.
};

// Chooses counters for the events that name none, and splits the list into the fewest groups that
// Linux accepts. If it saves a group, an event gets an alternative code, which counts the same on
// another counter. It refuses only an event that could not even run alone.
absl::StatusOr<Plan> MakePlan(Cpu cpu, std::span<const Counter> requests);

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_PLAN_H_
