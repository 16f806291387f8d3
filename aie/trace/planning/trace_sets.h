#ifndef PMUKIT_AIE_TRACE_PLANNING_TRACE_SETS_H_
#define PMUKIT_AIE_TRACE_PLANNING_TRACE_SETS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"

// XDP's trace sets, and the events that mlir-aie traces unless it is told otherwise.
namespace pmukit::aie::trace::internal {

// For a tile whose stream switch is in `module`. An empty name is its default set.
bool IsTraceSet(Module module, std::string_view name);

// The names of the set's events. A set that watches one DMA channel takes `channel`, or else 0; one
// that watches two takes that one and the next.
absl::StatusOr<std::vector<std::string>> EventsOfSet(Module module, std::string_view name,
                                                     std::optional<int> channel);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_PLANNING_TRACE_SETS_H_
