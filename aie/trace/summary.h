#ifndef PMUKIT_AIE_TRACE_SUMMARY_H_
#define PMUKIT_AIE_TRACE_SUMMARY_H_

// `Summarize`.

#include "pmukit/aie/trace/reports/summary.h"  // IWYU pragma: export
#include "pmukit/aie/trace/trace.h"            // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_SUMMARY_H_
