#ifndef PMUKIT_AIE_TRACE_REPORT_H_
#define PMUKIT_AIE_TRACE_REPORT_H_

// `RenderReport`.

#include "pmukit/aie/trace/reports/report.h"  // IWYU pragma: export
#include "pmukit/aie/trace/summary.h"         // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_REPORT_H_
