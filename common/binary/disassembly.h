#ifndef PMUKIT_COMMON_BINARY_DISASSEMBLY_H_
#define PMUKIT_COMMON_BINARY_DISASSEMBLY_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pmukit::internal {

struct Disassembled {
  std::string text;  // In AT&T's syntax, as objdump has it.
  size_t length = 1;
  std::optional<uint64_t> target = {};  // Of a direct call or jump.
};

// Of the x86-64 instruction at the start of `code`, which lies at `address`. A byte that starts
// none is "(bad)".
Disassembled Disassemble(std::string_view code, uint64_t address);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DISASSEMBLY_H_
