#ifndef PMUKIT_AIE_TRACE_PLANNING_PLAN_H_
#define PMUKIT_AIE_TRACE_PLANNING_PLAN_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/decoding/registers.h"

namespace pmukit::aie::trace {

struct PlanOptions {
  Mode core_mode = Mode::kEventTime;
  // The broadcast lines with which the interface tile of column 0 starts and stops all units.
  int start_line = 15;
  int stop_line = 14;
  uint64_t buffer_bytes = 65536;  // Only the MLIR says this.
};

// Of a whole register.
struct PlannedWrite {
  uint32_t address;
  uint32_t value;
  std::string meaning;
};

struct TracePlan {
  std::vector<UnitSetup> units;  // What the writes set up, as read back from them.
  // These go before and after the work. They route no packets.
  std::vector<PlannedWrite> start_writes;
  std::vector<PlannedWrite> stop_writes;
  // A design with nothing but the same trace as aie.trace ops, which the compiler routes.
  std::string mlir;
  std::vector<std::string> warnings;
};

// A request is "COLUMNS,ROWS[:SET[:CHANNEL]]" or "COLUMNS,ROWS:EVENT,...", such as
// "0-3,2:all_stalls" or "0,2:LOCK_STALL,s2mm0.running". Requests for one tile add up.
absl::StatusOr<TracePlan> PlanTrace(const Array& array, std::span<const std::string> requests,
                                    const PlanOptions& options = {});

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_PLANNING_PLAN_H_
