#ifndef PMUKIT_AIE_TRACE_DESIGNS_MLIR_SLICES_H_
#define PMUKIT_AIE_TRACE_DESIGNS_MLIR_SLICES_H_

#include <span>

#include "absl/status/status.h"
#include "pmukit/aie/trace/designs/mlir_device.h"
#include "pmukit/aie/trace/designs/mlir_tokens.h"
#include "pmukit/common/io/text_file.h"

// How a runtime sequence that runs others shares its trace buffer among them.
namespace pmukit::aie::trace::internal {

// Reads `trace_slices` and `trace_buffer` from the dictionary of attributes that comes next.
void ReadSliceAttributes(Tokens tokens, MlirDevice::Sequence& sequence);

// Checks the slices that are stated. A sequence that states none gets those that the compiler would
// give it: its own buffer, and then that of each sequence that it runs.
absl::Status LayOutSlices(const pmukit::internal::TextFile& file, std::span<MlirDevice> devices);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_MLIR_SLICES_H_
