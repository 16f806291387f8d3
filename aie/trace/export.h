#ifndef PMUKIT_AIE_TRACE_EXPORT_H_
#define PMUKIT_AIE_TRACE_EXPORT_H_

// `Export`.

#include "pmukit/aie/trace/reports/export.h"  // IWYU pragma: export
#include "pmukit/aie/trace/trace.h"           // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_EXPORT_H_
