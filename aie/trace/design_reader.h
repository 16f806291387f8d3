#ifndef PMUKIT_AIE_TRACE_DESIGN_READER_H_
#define PMUKIT_AIE_TRACE_DESIGN_READER_H_

// `ReadDesign` and `CheckDesign`.

#include "pmukit/aie/trace/arrays.h"                 // IWYU pragma: export
#include "pmukit/aie/trace/design.h"                 // IWYU pragma: export
#include "pmukit/aie/trace/designs/design_reader.h"  // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_DESIGN_READER_H_
