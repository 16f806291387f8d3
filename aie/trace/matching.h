#ifndef PMUKIT_AIE_TRACE_MATCHING_H_
#define PMUKIT_AIE_TRACE_MATCHING_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pmukit/aie/trace/design.h"
#include "pmukit/aie/trace/unit.h"

// Lines the units of a trace up with those of a design, and with each other.
namespace pmukit::aie::trace::internal {

// By the conventions for packet types, and by the row if the array is known.
Module ModuleOf(PacketHeader header, const std::optional<Array>& array);

// The shifts under which the design has the most units, the likeliest first. None if it has none.
std::vector<int> BestShifts(std::span<const Unit> units, const Design& design);

// The design's unit that sent these packets, or null.
const UnitSetup* SetupOf(const Unit& unit, const Design& design, int shift);

// Gives a start to the largest group of units whose first timers are close.
void Align(std::span<Unit> units, std::span<const std::optional<uint64_t>> timers);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_MATCHING_H_
