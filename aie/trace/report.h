#ifndef PMUKIT_AIE_TRACE_REPORT_H_
#define PMUKIT_AIE_TRACE_REPORT_H_

#include <string>

#include "pmukit/aie/trace/summary.h"
#include "pmukit/aie/trace/trace.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"

namespace pmukit::aie::trace {

// What `aie trace` prints. The summary must be the trace's. Only JSON holds its warnings.
std::string RenderReport(const Trace& trace, const Summary& summary, ReportFormat format);

namespace internal {

// What `aie trace` prints. The arguments must outlive it.
pmukit::internal::Document DocumentOf(const Trace& trace, const Summary& summary);

}  // namespace internal

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_REPORT_H_
