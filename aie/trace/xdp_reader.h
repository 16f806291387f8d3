#ifndef PMUKIT_AIE_TRACE_XDP_READER_H_
#define PMUKIT_AIE_TRACE_XDP_READER_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/configuration.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::trace::internal {

// Reads aie_event_runtime_config.json, whose JSON begins at `start`. It names no device, so without
// one that is guessed from its tiles, with a warning.
absl::StatusOr<Configuration> ReadXdpConfig(const pmukit::internal::TextFile& file, size_t start,
                                            std::optional<Device> device);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_XDP_READER_H_
