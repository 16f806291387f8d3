#ifndef PMUKIT_AIE_RUNTIME_CONFIG_H_
#define PMUKIT_AIE_RUNTIME_CONFIG_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace pmukit::aie::internal {

// The metric sets of xrt.ini's profiling_runtime_config. Each is empty if it is not given.
struct RuntimeSets {
  std::string interface_tile = {};
  std::string aie_tile = {};
  std::string mem_tile = {};
  std::string memory_tile_input_ports = {};

  friend bool operator==(const RuntimeSets&, const RuntimeSets&) = default;
};

struct RuntimeConfig {
  RuntimeSets sets;
  std::vector<RuntimeSets> runs;  // Of profile_runs: the sets of one inference after another.
};

// Reads {"control_instrumentation": {"interface_tile": SET, ...}}. It refuses a key that would
// otherwise leave a set to its default. The error is only the cause.
absl::StatusOr<RuntimeConfig> ParseRuntimeConfig(std::string_view json);

}  // namespace pmukit::aie::internal

#endif  // PMUKIT_AIE_RUNTIME_CONFIG_H_
