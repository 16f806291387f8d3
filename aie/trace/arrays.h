#ifndef PMUKIT_AIE_TRACE_ARRAYS_H_
#define PMUKIT_AIE_TRACE_ARRAYS_H_

// `ParseArray`.

#include "pmukit/aie/trace/decoding/arrays.h"  // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_ARRAYS_H_
