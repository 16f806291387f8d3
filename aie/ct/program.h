#ifndef PMUKIT_AIE_CT_PROGRAM_H_
#define PMUKIT_AIE_CT_PROGRAM_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/ct/writer.h"
#include "pmukit/aie/device.h"

namespace pmukit::aie::ct {

// A design's control code, with what its directives say of the array.
struct Program {
  std::vector<ControlCode> files;  // A file comes once for each controller that runs it.
  std::optional<Device> device;
  std::optional<int> columns;
  std::optional<int> rows;
  std::optional<int> first_core_row;
  std::vector<std::string> warnings;
};

struct ProgramFile {
  std::string path;
  std::optional<int> controller = {};  // It wins over the directives.
};

// Reads the files and those that they include. If a merged_control.asm beside a file includes it,
// that says where it runs. `device` wins over .target.
absl::StatusOr<Program> ReadProgram(std::span<const ProgramFile> files,
                                    std::optional<Device> device = {});

}  // namespace pmukit::aie::ct

#endif  // PMUKIT_AIE_CT_PROGRAM_H_
