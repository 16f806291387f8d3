#ifndef PMUKIT_AIE_TRACE_DESIGNS_MLIR_DEVICE_H_
#define PMUKIT_AIE_TRACE_DESIGNS_MLIR_DEVICE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <variant>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/designs/configuration.h"
#include "pmukit/aie/trace/designs/declaration.h"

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
  // Of `aiex.run`.
  struct Call {
    std::string_view device;
    std::string_view sequence;
    size_t line;
  };
  struct Sequence {
    std::string_view name = {};
    std::vector<std::variant<RegisterWrite, BlockWrite, StartConfig>> steps = {};
    std::optional<int> host_column = {};  // If it has an aie.trace.host_config.
    size_t line = 0;
    std::optional<uint64_t> buffer_bytes = {};  // For its own trace.
    bool has_all_channels = false;  // That size is the compiler's, and not the source's.
    std::vector<Call> calls = {};
    std::vector<SliceOwner> slices = {};  // As its attribute states them, until LayOutSlices.
    bool is_called = false;
  };

  // False if that name is taken. It is an error of the declaration if its packet id is.
  bool Declare(std::string_view symbol, Declaration declaration);

  // Runs each sequence. What is declared and set up by none makes a last one, with an error.
  std::vector<Configuration> Run() const;

  Array array;
  std::string_view name = {};
  // The first has the ops outside any sequence.
  std::vector<Sequence> sequences = std::vector<Sequence>(1);
  std::map<std::string_view, Declaration> declarations = {};
  std::map<int, std::string_view> packet_ids = {};  // With the first declaration that has each.
  std::set<std::string_view> raw_configs = {};      // Of `aie.trace.config`, which is not read.
  std::map<std::string_view, std::vector<uint32_t>> globals = {};
  bool has_flows = false;
  std::set<Site> routed = {};
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_MLIR_DEVICE_H_
