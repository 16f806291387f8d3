#ifndef PMUKIT_AIE_TRACE_DECODING_UNIT_H_
#define PMUKIT_AIE_TRACE_DECODING_UNIT_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/decoding/registers.h"

namespace pmukit::aie::trace {

// One module's trace unit that sent packets.
struct Unit {
  Tile tile;  // With its physical column.
  Module module = Module::kCore;
  Mode mode = Mode::kEventTime;
  PacketHeader header;  // Of its first packet.
  // When it started, in cycles after the first unit of its slice did. Empty if its timer does not
  // tell.
  std::optional<uint64_t> start = {};
  std::optional<UnitSetup> setup = {};  // If the design has it.
  std::optional<size_t> slice = {};     // Among the design's, if its packets lie in one.
  std::string slice_name = {};

  // Null without a design, and for a position that holds nothing.
  const TracedEvent* EventAt(int position) const {
    return setup && setup->events[position] ? &*setup->events[position] : nullptr;
  }
  // The positions that hold any of the signals.
  uint8_t MaskOf(std::initializer_list<Signal> signals) const;
  uint8_t StallMask() const;  // Those that hold a stall of the core.
  // The event's name, or else "position N".
  std::string LabelOf(int position) const;
};

// Such as "column 1, row 2, core", and in a slice "column 1, row 2, core in first:scale".
std::string NameOf(const Unit& unit);
std::string NameOf(const UnitSetup& setup);
std::string_view NameOf(Mode mode);  // Such as "event_time".

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_UNIT_H_
