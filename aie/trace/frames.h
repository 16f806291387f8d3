#ifndef PMUKIT_AIE_TRACE_FRAMES_H_
#define PMUKIT_AIE_TRACE_FRAMES_H_

// `FrameDecoder`.

#include "pmukit/aie/trace/decoding/frames.h"  // IWYU pragma: export
#include "pmukit/aie/trace/packets.h"          // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_FRAMES_H_
