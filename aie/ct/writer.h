#ifndef PMUKIT_AIE_CT_WRITER_H_
#define PMUKIT_AIE_CT_WRITER_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/plan.h"
#include "pmukit/common/io/input.h"

namespace pmukit::aie::ct {

// A file of control code, and where to probe it.
struct ControlCode {
  std::string name;           // Without a folder.
  std::vector<size_t> lines;  // Those of SAVE_TIMESTAMPS, from 1.
  // The controller that runs it, numbered by its column. By default that is 4 * id, where the id is
  // the number in aie_runtime_control<id>.asm, or else the lowest that is free.
  std::optional<int> controller = {};
};

// Fails if the file has no SAVE_TIMESTAMPS line.
absl::StatusOr<ControlCode> ReadControlCode(Input input);

// A script that sets up the plan and reads its counters at each line. A file's probe reads the
// columns from its controller's up to the next controller's.
absl::StatusOr<std::string> WriteScript(const Plan& plan, std::span<const ControlCode> files);

}  // namespace pmukit::aie::ct

#endif  // PMUKIT_AIE_CT_WRITER_H_
