#ifndef PMUKIT_AIE_TRACE_TRACE_H_
#define PMUKIT_AIE_TRACE_TRACE_H_

// `Trace`: a buffer with its units found, named and aligned.

#include "pmukit/aie/trace/arrays.h"          // IWYU pragma: export
#include "pmukit/aie/trace/decoding/trace.h"  // IWYU pragma: export
#include "pmukit/aie/trace/frames.h"          // IWYU pragma: export
#include "pmukit/aie/trace/unit.h"            // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_TRACE_H_
