#ifndef PMUKIT_AIE_TRACE_DESIGNS_DECLARATION_H_
#define PMUKIT_AIE_TRACE_DESIGNS_DECLARATION_H_

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/designs/configuration.h"
#include "pmukit/aie/trace/designs/mlir_tokens.h"

namespace pmukit::aie::trace::internal {

// mlir-aie's packet types, by Module.
struct PacketType {
  std::string_view name;
  int number;
};
inline constexpr PacketType kMlirPacketTypes[] = {
    {"shimtile", 2}, {"memtile", 3}, {"core", 0}, {"mem", 1}};
// Its modes, by Mode.
inline constexpr std::string_view kMlirModes[] = {"Event-Time", "Event-PC", "Execution"};

// An `aie.trace` op, as the writes that the compiler makes of it.
struct Declaration {
  // Reads the ops of its region, up to the closing brace, which it leaves.
  static Declaration Read(Tokens& tokens, const Array& array, Tile tile,
                          std::optional<UnplacedTile> unplaced, size_t line);

  Site site;
  size_t line = 0;
  std::optional<UnplacedTile> unplaced = {};
  std::optional<int> packet_id = {};  // Unless the compiler is to choose it.
  std::vector<RegisterWrite> writes = {};
  std::optional<int> start_line = {};  // The broadcasts that it waits for.
  std::optional<int> stop_line = {};
  std::vector<Finding> findings = {};
};

// The user event with which an interface tile starts or stops the trace.
int TriggerEvent(Device device, bool starts);

// The writes with which an interface tile starts or stops units through a broadcast line.
std::vector<RegisterWrite> TriggerWrites(Device device, int column, bool starts, int broadcast_line,
                                         size_t line);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_DECLARATION_H_
