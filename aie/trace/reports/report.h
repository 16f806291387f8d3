#ifndef PMUKIT_AIE_TRACE_REPORTS_REPORT_H_
#define PMUKIT_AIE_TRACE_REPORTS_REPORT_H_

#include <cstddef>
#include <string>

#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"

namespace pmukit::aie::trace {

// What `aie trace` prints. The summary must be the trace's. Only JSON holds its warnings.
std::string RenderReport(const Trace& trace, const Summary& summary, ReportFormat format);

namespace internal {

// What `aie trace` prints. The arguments must outlive it.
pmukit::internal::Document DocumentOf(const Trace& trace, const Summary& summary);

// Its parts, for a page.
pmukit::internal::Facts FactsOf(const Trace& trace);
pmukit::internal::Section SectionOf(const Trace& trace, const Summary& summary, size_t unit);
pmukit::internal::Section SilentUnits(const Trace& trace);

}  // namespace internal

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_REPORTS_REPORT_H_
