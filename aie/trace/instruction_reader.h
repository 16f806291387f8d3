#ifndef PMUKIT_AIE_TRACE_INSTRUCTION_READER_H_
#define PMUKIT_AIE_TRACE_INSTRUCTION_READER_H_

#include <optional>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/buffer.h"
#include "pmukit/aie/trace/configuration.h"

namespace pmukit::aie::trace::internal {

// Reads the instruction stream of an NPU (insts.bin), of version 0.1 or 1.0. Its "lines" are byte
// offsets. `array` takes the place of the header's.
absl::StatusOr<Configuration> ReadInstructions(const Buffer& buffer,
                                               const std::optional<Array>& array);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_INSTRUCTION_READER_H_
