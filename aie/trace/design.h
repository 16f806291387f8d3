#ifndef PMUKIT_AIE_TRACE_DESIGN_H_
#define PMUKIT_AIE_TRACE_DESIGN_H_

// `Design`: what a design asks of the trace units.

#include "pmukit/aie/trace/decoding/design.h"  // IWYU pragma: export
#include "pmukit/aie/trace/registers.h"        // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_DESIGN_H_
