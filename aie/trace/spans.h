#ifndef PMUKIT_AIE_TRACE_SPANS_H_
#define PMUKIT_AIE_TRACE_SPANS_H_

// `ForEachSpan`.

#include "pmukit/aie/trace/decoding/spans.h"  // IWYU pragma: export
#include "pmukit/aie/trace/trace.h"           // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_SPANS_H_
