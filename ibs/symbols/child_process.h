#ifndef PMUKIT_IBS_SYMBOLS_CHILD_PROCESS_H_
#define PMUKIT_IBS_SYMBOLS_CHILD_PROCESS_H_

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"

namespace pmukit::ibs::internal {

struct ChildLimits {
  size_t bytes;
  std::chrono::nanoseconds cpu_time;  // Under a second.
};

// Runs `make` in a forked child. Absent if it gives no text, or passes a limit.
std::optional<std::string> TextFromChild(ChildLimits limits,
                                         absl::FunctionRef<std::optional<std::string>()> make);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_CHILD_PROCESS_H_
