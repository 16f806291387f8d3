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
  // The controller that runs it, numbered by its column; AIE4 has two in each. By default that is
  // 4 * id (on AIE4, 2 * id), where the id is the number in aie_runtime_control<id>.asm, or else
  // the lowest that is free.
  std::optional<int> controller = {};
};

// Reads one file by itself; ReadProgram follows its includes too. Fails if it has no
// SAVE_TIMESTAMPS line, or has them on several controllers.
absl::StatusOr<ControlCode> ReadControlCode(Input input);

// A script that sets up the plan and reads its counters at each line. A file's probe reads the
// columns from its controller's up to the next controller's. What would overflow a page of
// the trace buffer is written in fewer words.
absl::StatusOr<std::string> WriteScript(const Plan& plan, std::span<const ControlCode> files);

namespace internal {

// The fewest columns that have a controller for each file.
absl::StatusOr<int> ColumnsNeeded(std::span<const ControlCode> files, Device device);

}  // namespace internal
}  // namespace pmukit::aie::ct

#endif  // PMUKIT_AIE_CT_WRITER_H_
