#ifndef PMUKIT_AIE_TRACE_MLIR_READER_H_
#define PMUKIT_AIE_TRACE_MLIR_READER_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/configuration.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::trace::internal {

// A configuration for each runtime sequence that sets up a unit, by register writes or by
// `aie.trace`. `array` takes the place of each device's own. All other ops are skipped.
absl::StatusOr<std::vector<Configuration>> ReadMlir(const pmukit::internal::TextFile& file,
                                                    const std::optional<Array>& array);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_MLIR_READER_H_
