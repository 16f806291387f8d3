#ifndef PMUKIT_CELL_PLAN_H_
#define PMUKIT_CELL_PLAN_H_

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/cell/run.h"

namespace pmukit::cell {

struct PlannedRun {
  Run run;
  std::vector<size_t> events;  // For each counter, the index of its event.
  std::string why_apart;       // From the first run.
};

struct Plan {
  std::vector<PlannedRun> runs;
  size_t lower_bound = 0;  // It equals the number of runs if that is proved least.
};

// Splits up to 4096 events into the fewest runs that a bounded search finds. An event that is given
// twice is refused.
absl::StatusOr<Plan> MakePlan(std::span<const Event> events, Width width = Width::k32);

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_PLAN_H_
