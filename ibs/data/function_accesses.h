#ifndef PMUKIT_IBS_DATA_FUNCTION_ACCESSES_H_
#define PMUKIT_IBS_DATA_FUNCTION_ACCESSES_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/binary/data_info.h"
#include "pmukit/common/binary/instruction.h"
#include "pmukit/common/binary/loaded_image.h"
#include "pmukit/ibs/data/binary_data.h"

namespace pmukit::ibs::internal {

// By the address of each instruction that has an operand in memory.
using FunctionAccesses = absl::flat_hash_map<uint64_t, Access>;

// Infers what all of a function's instructions touch. It gives none if the function is too large.
FunctionAccesses InferAccesses(const pmukit::internal::DataInfo::Function& function,
                               const pmukit::internal::LoadedImage& image,
                               pmukit::internal::DataInfo& info);

// What an instruction tells by itself. `otherwise` is for an operand of which it tells nothing.
Access AccessOf(const pmukit::internal::Instruction& instruction,
                const pmukit::internal::LoadedImage& image, Attribution otherwise);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DATA_FUNCTION_ACCESSES_H_
