#ifndef PMUKIT_COMMON_ACCESS_FUNCTION_ACCESSES_H_
#define PMUKIT_COMMON_ACCESS_FUNCTION_ACCESSES_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/binary/data_info.h"
#include "pmukit/common/binary/instruction.h"
#include "pmukit/common/binary/loaded_image.h"

namespace pmukit::internal {

struct FunctionAccesses {
  // By the address of each instruction that has an operand in memory.
  absl::flat_hash_map<uint64_t, Access> own;
  // What routines touch for it: by the address of the call, plus the number of the pointer.
  absl::flat_hash_map<uint64_t, Access> passed;
};

// Infers what all of a function's instructions touch. It gives none if the function is too large.
FunctionAccesses InferAccesses(const DataInfo::Function& function, const LoadedImage& image,
                               DataInfo& info);

// What an instruction tells by itself. `otherwise` is for an operand of which it tells nothing.
Access AccessOf(const Instruction& instruction, const LoadedImage& image, Attribution otherwise);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_FUNCTION_ACCESSES_H_
