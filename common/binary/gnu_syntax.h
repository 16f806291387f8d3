#ifndef PMUKIT_COMMON_BINARY_GNU_SYNTAX_H_
#define PMUKIT_COMMON_BINARY_GNU_SYNTAX_H_

#include <cstdint>
#include <span>
#include <string>

#include "Zydis/Zydis.h"

namespace pmukit::internal {

// An instruction's mnemonic and operands as objdump writes them, without its prefixes. It ends at
// the address `end`. Zydis's own AT&T syntax has Intel's mnemonics, omits the operands of string
// instructions and the `*` of an indirect call, and fails on long nops.
std::string GnuTextOf(const ZydisDecodedInstruction& decoded,
                      std::span<const ZydisDecodedOperand> operands, uint64_t end);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_GNU_SYNTAX_H_
