#ifndef PMUKIT_AIE_TRACE_PACKETS_H_
#define PMUKIT_AIE_TRACE_PACKETS_H_

// `PacketReader`.

#include "pmukit/aie/trace/buffer.h"            // IWYU pragma: export
#include "pmukit/aie/trace/decoding/packets.h"  // IWYU pragma: export
#include "pmukit/aie/trace/registers.h"         // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_PACKETS_H_
