#ifndef PMUKIT_AIE_TRACE_TABLES_H_
#define PMUKIT_AIE_TRACE_TABLES_H_

#include "pmukit/aie/trace/summary.h"
#include "pmukit/aie/trace/trace.h"
#include "pmukit/common/table/report.h"
#include "pmukit/common/table/report_format.h"

namespace pmukit::aie::trace::internal {

// The summary for that format, without its warnings.
pmukit::internal::Report TablesOf(const Trace& trace, const Summary& summary, ReportFormat format);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_TABLES_H_
