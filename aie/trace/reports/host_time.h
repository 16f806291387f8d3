#ifndef PMUKIT_AIE_TRACE_REPORTS_HOST_TIME_H_
#define PMUKIT_AIE_TRACE_REPORTS_HOST_TIME_H_

#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/common/document/document.h"

// Where the time went that the host measured.
namespace pmukit::aie::trace::internal {

// The warning, if a unit's trace is longer than the host's time.
std::optional<std::string> DoubtOfHostTime(const Trace& trace, const Summary& summary);

// A row for each core, whose parts add up to the host's time. It is empty without that time.
pmukit::internal::Table HostTimeTable(const Trace& trace, const Summary& summary);

// The same for people, with the parts of the core that spent longest in calls explained.
pmukit::internal::Section HostTimeSection(const Trace& trace, const Summary& summary);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_HOST_TIME_H_
