#ifndef PMUKIT_AIE_TRACE_ARRAYS_H_
#define PMUKIT_AIE_TRACE_ARRAYS_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"

namespace pmukit::aie::trace {

// By mlir-aie's name for a device, such as "npu1" or "npu2_4col", or by that of a Device. It has
// the most columns that such a device can have.
absl::StatusOr<Array> ParseArray(std::string_view name);

namespace internal {

// Refuses a device whose trace units are not known, and rows that it cannot have.
absl::Status CheckArray(const Array& array);
// The name that ParseArray takes for it; mlir-aie's, if that has one.
std::string_view ProductOf(const Array& array);
double UsualClockOf(Device device);  // In MHz.

}  // namespace internal
}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_ARRAYS_H_
