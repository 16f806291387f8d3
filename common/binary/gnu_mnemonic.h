#ifndef PMUKIT_COMMON_BINARY_GNU_MNEMONIC_H_
#define PMUKIT_COMMON_BINARY_GNU_MNEMONIC_H_

#include <span>
#include <string>

#include "Zydis/Zydis.h"

namespace pmukit::internal {

// What objdump calls an instruction, which Zydis knows by Intel's name.
struct GnuMnemonic {
  std::string name;
  bool holds_immediate = false;  // As `cmpltsd` stands for `cmpsd $1`.
};

// `operands` are those that are shown, in Intel's order.
GnuMnemonic GnuMnemonicOf(const ZydisDecodedInstruction& decoded,
                          std::span<const ZydisDecodedOperand> operands);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_GNU_MNEMONIC_H_
