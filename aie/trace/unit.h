#ifndef PMUKIT_AIE_TRACE_UNIT_H_
#define PMUKIT_AIE_TRACE_UNIT_H_

// `Unit`: one module's trace unit.

#include "pmukit/aie/trace/decoding/unit.h"  // IWYU pragma: export
#include "pmukit/aie/trace/design.h"         // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_UNIT_H_
