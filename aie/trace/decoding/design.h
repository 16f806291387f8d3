#ifndef PMUKIT_AIE_TRACE_DECODING_DESIGN_H_
#define PMUKIT_AIE_TRACE_DECODING_DESIGN_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/common/text/finding.h"

// What a design asks of the trace units.
namespace pmukit::aie::trace {

// What one position holds.
struct TracedEvent {
  int number = 0;
  std::string hardware_name;  // Such as "PORT_RUNNING_0".
  // With ports, channels, broadcasts, edges and combos followed, such as "S2MM 0 running".
  std::string name;
  std::optional<Signal> signal = {};  // If it is the state of a port, or one of a core's signals.

  friend bool operator==(const TracedEvent&, const TracedEvent&) = default;
};

// A tile that the compiler will place, with as much of its place as the design fixes.
struct UnplacedTile {
  std::string name;  // Such as "%worker".
  std::optional<int> column = {};
  std::optional<int> row = {};
};

struct UnitSetup {
  Tile tile;  // With the design's column.
  Module module = Module::kCore;
  Mode mode = Mode::kEventTime;
  std::optional<int> packet_type = {};
  std::optional<int> packet_id = {};
  bool start_resets_timer = false;
  std::array<std::optional<TracedEvent>, kPositions> events = {};  // Empty if none, or unknown.
  std::optional<UnplacedTile> unplaced = {};  // Then `tile` only tells it from the others.
  std::string slice = {};                     // The name of its Slice, if it is in one.
};

// The part of the buffer that one design writes, when a dispatch runs several.
struct Slice {
  static constexpr uint64_t kToEnd = UINT64_MAX;

  std::string name;  // Such as "first:scale". No two are alike.
  uint64_t start;    // In bytes.
  uint64_t end;
  std::vector<UnitSetup> units = {};
  bool is_chosen = true;  // Otherwise it is not read.
  // MLIR source does not show whether the compiler spread a design's units over two channels, which
  // doubles its slice. This is then their number, and Trace::Open lets the buffer decide.
  size_t units_to_spread = 0;
};

struct Design {
  std::string name;  // Of its file.
  Array array;       // Only its device and first core row are known.
  // In the order in which they are set up.
  std::vector<UnitSetup> units = {};
  // What may make the names wrong.
  std::vector<std::string> warnings = {};
  // What would make a trace empty or misleading.
  std::vector<Finding> findings = {};
  // In the buffer's order. If there are any, `units` has those of all that are chosen.
  std::vector<Slice> slices = {};
  bool has_physical_columns = false;
};

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_DESIGN_H_
