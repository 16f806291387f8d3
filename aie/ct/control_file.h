#ifndef PMUKIT_AIE_CT_CONTROL_FILE_H_
#define PMUKIT_AIE_CT_CONTROL_FILE_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/common/io/input.h"

namespace pmukit::aie::ct::internal {

// The lines of one file of control code that matter to a script.
struct ControlFile {
  struct Step {
    enum class Kind : uint8_t { kProbe, kAttach, kInclude };

    Kind kind;
    size_t line;
    int controller = 0;     // Of .attach_to_group.
    std::string path = {};  // Of .include.
  };

  std::string name;  // As it was opened.
  std::vector<Step> steps = {};
  std::string target = {};          // Of .target, as it is written.
  std::optional<int> columns = {};  // Of .partition.
  std::optional<Array> rows = {};   // Of .aie_row_topology. Only its rows are set.
};

absl::StatusOr<ControlFile> ReadControlFile(Input input);

// The N of aie_runtime_control<N>.asm, which is 0 if it is left out.
std::optional<int> NumberOfControlFile(std::string_view name);

}  // namespace pmukit::aie::ct::internal

#endif  // PMUKIT_AIE_CT_CONTROL_FILE_H_
