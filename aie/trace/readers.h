#ifndef PMUKIT_AIE_TRACE_READERS_H_
#define PMUKIT_AIE_TRACE_READERS_H_

#include <cstddef>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/buffer.h"
#include "pmukit/aie/trace/configuration.h"
#include "pmukit/common/io/text_file.h"

// A reader for each form of a design.
namespace pmukit::aie::trace::internal {

// A configuration for each runtime sequence that sets up a unit, by register writes or by
// `aie.trace`. `array` takes the place of each device's own. All other ops are skipped.
absl::StatusOr<std::vector<Configuration>> ReadMlir(const pmukit::internal::TextFile& file,
                                                    const std::optional<Array>& array);

// Reads the instruction stream of an NPU (insts.bin), of version 0.1 or 1.0. Its "lines" are byte
// offsets. `array` takes the place of the header's.
absl::StatusOr<Configuration> ReadInstructions(const Buffer& buffer,
                                               const std::optional<Array>& array);

// Reads aie_event_runtime_config.json, whose JSON begins at `start`. It names no device, so without
// one that is guessed from its tiles, with a warning.
absl::StatusOr<Configuration> ReadXdpConfig(const pmukit::internal::TextFile& file, size_t start,
                                            std::optional<Device> device);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_READERS_H_
