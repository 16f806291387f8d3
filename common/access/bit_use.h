#ifndef PMUKIT_COMMON_ACCESS_BIT_USE_H_
#define PMUKIT_COMMON_ACCESS_BIT_USE_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "pmukit/common/binary/instruction.h"

namespace pmukit::internal {

// Which bits of its operand in memory an instruction is there to read or change, as the masks and
// shifts around it show, or 0 if they do not. `block` is code that runs in order.
uint64_t BitsUsed(std::span<const Instruction> block, size_t index);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_BIT_USE_H_
