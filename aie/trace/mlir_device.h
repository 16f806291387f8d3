#ifndef PMUKIT_AIE_TRACE_MLIR_DEVICE_H_
#define PMUKIT_AIE_TRACE_MLIR_DEVICE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <variant>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/configuration.h"
#include "pmukit/aie/trace/declaration.h"

namespace pmukit::aie::trace::internal {

// What one `aie.device` says of tracing. Symbols can be used above their definitions, so nothing is
// run before the device ends. Its names are views of the file.
struct MlirDevice {
  struct BlockWrite {
    Location first;
    std::string_view global;
    size_t line;
  };
  struct StartConfig {
    std::string_view declaration;
    size_t line;
  };
  struct Sequence {
    std::string_view name = {};
    std::vector<std::variant<RegisterWrite, BlockWrite, StartConfig>> steps = {};
    std::optional<int> host_column = {};  // If it has an aie.trace.host_config.
  };

  // Runs each sequence. What is declared and set up by none makes a last one, with an error.
  std::vector<Configuration> Run() const;

  Array array;
  std::string_view name = {};
  // The first has the ops outside any sequence.
  std::vector<Sequence> sequences = std::vector<Sequence>(1);
  std::map<std::string_view, Declaration> declarations = {};
  std::set<std::string_view> raw_configs = {};  // Of `aie.trace.config`, which is not read.
  std::map<std::string_view, std::vector<uint32_t>> globals = {};
  bool has_flows = false;
  std::set<Site> routed = {};
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_MLIR_DEVICE_H_
