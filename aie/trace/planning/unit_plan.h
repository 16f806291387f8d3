#ifndef PMUKIT_AIE_TRACE_PLANNING_UNIT_PLAN_H_
#define PMUKIT_AIE_TRACE_PLANNING_UNIT_PLAN_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/trace/designs/module_writer.h"
#include "pmukit/aie/trace/designs/ports.h"

namespace pmukit::aie::trace::internal {

// An event as a user names it: "LOCK_STALL", "S2MM 0 running", or "rise of" either.
struct WantedEvent {
  // `main` is the module of the tile's stream switch. An event of a core's tile goes to the memory
  // module if the core lacks it, or if its name starts with "memory.".
  static absl::StatusOr<WantedEvent> Parse(Device device, Module main, std::string_view name);

  friend bool operator==(const WantedEvent&, const WantedEvent&) = default;

  Module module;
  std::optional<bool> rising = {};  // If it is an edge of the rest.
  int number = 0;                   // Unless it has a port or a channel.
  Signal signal = Signal::kIdle;
  std::optional<Port> port = {};
  std::optional<Direction> direction = {};
  int channel = 0;
};

// Gives the events of one unit their positions, port slots, channel selectors and edge detectors.
class UnitPlan {
 public:
  UnitPlan(Device device, Module module) : device_(device), module_(module) {}

  // An event that it has already is left alone.
  absl::Status Add(const WantedEvent& event);

  void Write(ModuleWriter& writer) const;
  // The same as ops of an aie.trace, which has none for channel selectors.
  std::vector<std::string> Ops() const;

 private:
  struct Edge {
    int event;
    bool rising;
  };

  absl::StatusOr<int> NumberOf(const WantedEvent& event);

  Device device_;
  Module module_;
  std::vector<WantedEvent> wanted_;
  std::vector<int> events_;
  std::vector<Port> ports_;
  std::array<std::vector<int>, 2> channels_;  // By Direction.
  std::vector<Edge> edges_;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_PLANNING_UNIT_PLAN_H_
