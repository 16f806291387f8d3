#ifndef PMUKIT_AIE_TRACE_ENCODER_H_
#define PMUKIT_AIE_TRACE_ENCODER_H_

// `Encoder`, which writes synthetic traces.

#include "pmukit/aie/trace/decoding/encoder.h"  // IWYU pragma: export
#include "pmukit/aie/trace/frames.h"            // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_ENCODER_H_
