#ifndef PMUKIT_COMMON_ACCESS_CALLING_CONVENTION_H_
#define PMUKIT_COMMON_ACCESS_CALLING_CONVENTION_H_

#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/binary/data_type.h"
#include "pmukit/common/binary/instruction.h"
#include "pmukit/common/binary/loaded_image.h"

namespace pmukit::internal {

// Which general registers a call uses.
struct CallingConvention {
  std::span<const Gpr> arguments;
  std::span<const Gpr> results;
  uint16_t changed;  // A bit for each register whose value the caller may not use again.
  bool is_go = false;
};

// Of the function that has this instruction.
const CallingConvention& ConventionAt(const LoadedImage& image, uint64_t address);

// Likewise, but some helpers of Go's runtime leave nearly all registers as they were.
const CallingConvention& ConventionOfCall(const LoadedImage& image, const Instruction& call);

// What Go puts in each register for a list of arguments or results.
std::vector<const DataType*> InGoRegisters(std::span<const DataType* const> values);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_CALLING_CONVENTION_H_
