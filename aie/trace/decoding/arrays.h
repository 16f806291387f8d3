#ifndef PMUKIT_AIE_TRACE_DECODING_ARRAYS_H_
#define PMUKIT_AIE_TRACE_DECODING_ARRAYS_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"

namespace pmukit::aie::trace {

// As FindArray, but it refuses a device whose trace units are not known.
absl::StatusOr<Array> ParseArray(std::string_view name);

namespace internal {

// Refuses a device whose trace units are not known, and rows that it cannot have.
absl::Status CheckArray(const Array& array);
// The name of its chip, or else of the first chip like it, since mlir-aie knows only chips.
std::string_view MlirNameOf(const Array& array);

}  // namespace internal
}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_ARRAYS_H_
