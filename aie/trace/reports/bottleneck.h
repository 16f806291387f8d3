#ifndef PMUKIT_AIE_TRACE_REPORTS_BOTTLENECK_H_
#define PMUKIT_AIE_TRACE_REPORTS_BOTTLENECK_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/decoding/unit.h"
#include "pmukit/aie/trace/reports/summary.h"

namespace pmukit::aie::trace::internal {

// What holds a core back, in words. Empty for a unit that records nothing of a core; a memory
// module does if its core's events reach it as broadcasts.
std::optional<std::string> BottleneckOf(const Unit& unit, const UnitSummary& summary);

struct Verdict {
  size_t unit;        // Among the trace's.
  std::string core;   // Such as "column 1, row 2".
  std::string words;  // Those before the first comma or colon are the cause.
};

// One for each core in each slice.
std::vector<Verdict> VerdictsOf(const Trace& trace, const Summary& summary);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_BOTTLENECK_H_
