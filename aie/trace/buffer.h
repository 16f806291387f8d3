#ifndef PMUKIT_AIE_TRACE_BUFFER_H_
#define PMUKIT_AIE_TRACE_BUFFER_H_

// `Buffer`: the words of a file.

#include "pmukit/aie/trace/decoding/buffer.h"  // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_BUFFER_H_
