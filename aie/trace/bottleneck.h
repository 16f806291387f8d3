#ifndef PMUKIT_AIE_TRACE_BOTTLENECK_H_
#define PMUKIT_AIE_TRACE_BOTTLENECK_H_

#include <optional>
#include <string>

#include "pmukit/aie/trace/summary.h"
#include "pmukit/aie/trace/unit.h"

namespace pmukit::aie::trace::internal {

// What holds a core back, in words. Empty for a unit that records nothing of a core; a memory
// module does if its core's events reach it as broadcasts.
std::optional<std::string> BottleneckOf(const Unit& unit, const UnitSummary& summary);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_BOTTLENECK_H_
