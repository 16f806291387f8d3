#ifndef PMUKIT_AIE_TRACE_DESIGN_H_
#define PMUKIT_AIE_TRACE_DESIGN_H_

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/trace/registers.h"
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

struct UnitSetup {
  Tile tile;  // With the design's column.
  Module module = Module::kCore;
  Mode mode = Mode::kEventTime;
  std::optional<int> packet_type = {};
  std::optional<int> packet_id = {};
  bool start_resets_timer = false;
  std::array<std::optional<TracedEvent>, kPositions> events = {};  // Empty if none, or unknown.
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
};

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DESIGN_H_
