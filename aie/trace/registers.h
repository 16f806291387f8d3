#ifndef PMUKIT_AIE_TRACE_REGISTERS_H_
#define PMUKIT_AIE_TRACE_REGISTERS_H_

// The trace registers, and the header of a packet.

#include "pmukit/aie/trace/decoding/registers.h"  // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_REGISTERS_H_
