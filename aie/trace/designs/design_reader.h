#ifndef PMUKIT_AIE_TRACE_DESIGNS_DESIGN_READER_H_
#define PMUKIT_AIE_TRACE_DESIGNS_DESIGN_READER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/text/finding.h"

// Reads MLIR, lowered or not, an instruction stream (insts.bin, or in an ELF file), or XDP's
// aie_event_runtime_config.json. The contents tell which it is.
namespace pmukit::aie::trace {

struct DesignOptions {
  // In place of the device that the file names. XDP's JSON names none.
  std::optional<Array> array = {};
  // The name of the runtime sequence or of the device to read, if the file has several.
  std::optional<std::string> sequence = {};
  // Without `array`: the generation. The file's own array stays if it is of that generation.
  std::optional<Device> device = {};
};

// A sequence that runs others gives the design its slices. Otherwise several are joined, unless
// they give one unit different events.
absl::StatusOr<Design> ReadDesign(Input input, const DesignOptions& options = {});

// The findings of each runtime sequence. In an instruction stream, a `line` is a byte offset.
absl::StatusOr<std::vector<Finding>> CheckDesign(Input input, const DesignOptions& options = {});

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DESIGNS_DESIGN_READER_H_
