#ifndef PMUKIT_AIE_TRACE_DESIGNS_READERS_H_
#define PMUKIT_AIE_TRACE_DESIGNS_READERS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/buffer.h"
#include "pmukit/aie/trace/designs/configuration.h"
#include "pmukit/common/io/text_file.h"

// A reader for each form of a design.
namespace pmukit::aie::trace::internal {

// What the user says of the device.
struct GivenDevice {
  // Of a file that names `own`.
  std::optional<Array> InPlaceOf(const std::optional<Array>& own) const {
    if (array || !generation) return array ? array : own;
    return own && own->device == generation ? own : aie::internal::RowOf(*generation).array();
  }

  std::optional<Array> array = {};
  std::optional<Device> generation = {};
};

// A configuration for each runtime sequence that sets up a unit, by register writes or by
// `aie.trace`, or that dispatches such sequences. All other ops are skipped.
absl::StatusOr<std::vector<Configuration>> ReadMlir(const pmukit::internal::TextFile& file,
                                                    const GivenDevice& given);

// Reads the instruction stream of an NPU (insts.bin), of version 0.1 or 1.0. Its "lines" are byte
// offsets, plus `start`. If it traces several designs in turn, each is a configuration, and so is
// the whole.
absl::StatusOr<std::vector<Configuration>> ReadInstructions(const Buffer& buffer,
                                                            const GivenDevice& given,
                                                            uint64_t start = 0);

// Reads each instruction stream of an ELF file, and names its configurations after its section.
absl::StatusOr<std::vector<Configuration>> ReadElf(const std::string& name, std::string_view bytes,
                                                   const GivenDevice& given);

// Reads aie_event_runtime_config.json, whose JSON begins at `start`. It names no device, so without
// one that is guessed from its tiles, with a warning.
absl::StatusOr<Configuration> ReadXdpConfig(const pmukit::internal::TextFile& file, size_t start,
                                            const GivenDevice& given);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_READERS_H_
