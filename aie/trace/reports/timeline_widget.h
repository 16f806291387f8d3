#ifndef PMUKIT_AIE_TRACE_REPORTS_TIMELINE_WIDGET_H_
#define PMUKIT_AIE_TRACE_REPORTS_TIMELINE_WIDGET_H_

#include <cstddef>
#include <string>

#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/common/document/document.h"

namespace pmukit::aie::trace::internal {

// The timeline of the units in event-time mode, which timeline.js draws.
pmukit::internal::Widget TimelineOf(const Trace& trace, const Summary& summary);

// The id of a unit's figures on the page, which its timeline leads to.
std::string IdOfUnit(size_t unit);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_TIMELINE_WIDGET_H_
