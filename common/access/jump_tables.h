#ifndef PMUKIT_COMMON_ACCESS_JUMP_TABLES_H_
#define PMUKIT_COMMON_ACCESS_JUMP_TABLES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/binary/instruction.h"
#include "pmukit/common/binary/loaded_image.h"

namespace pmukit::internal {

// Some indirect jumps, by their numbers, and the addresses that they lead to.
struct JumpTable {
  std::vector<uint32_t> jumps;
  std::vector<uint64_t> targets;
};

// The tables of a function's switches. The first is for the jumps whose table was not found, such
// as computed gotos, and has no targets. Tail calls are left out.
std::vector<JumpTable> FindJumpTables(const LoadedImage& image, std::span<const Instruction> code,
                                      absl::FunctionRef<bool(uint64_t address)> is_in_function);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_JUMP_TABLES_H_
