#ifndef PMUKIT_COMMON_ACCESS_ROUTINE_BODY_H_
#define PMUKIT_COMMON_ACCESS_ROUTINE_BODY_H_

#include <cstdint>
#include <optional>

#include "pmukit/common/access/flow_graph.h"
#include "pmukit/common/binary/routines.h"

namespace pmukit::internal {

// Which of a routine's two pointers an instruction of its code goes through, if that is certain.
std::optional<uint8_t> PointerUsedAt(const FlowGraph& body, uint32_t instruction,
                                     const Routine& routine);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_ROUTINE_BODY_H_
