#ifndef PMUKIT_AIE_TRACE_DECODING_MATCHING_H_
#define PMUKIT_AIE_TRACE_DECODING_MATCHING_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/decoding/unit.h"

// Finds which of a design's units sent each unit's packets.
namespace pmukit::aie::trace::internal {

struct Match {
  std::optional<int> column_shift = {};      // If any unit shows it.
  std::vector<UnitSetup> silent_units = {};  // With physical columns.
  std::vector<std::string> warnings = {};
};

// Gives each unit that it can its setup and module. The shift is inferred unless given.
Match MatchDesign(const Design& design, std::optional<int> column_shift, std::span<Unit> units);

// The design's errors, as a sentence to add to a message. Empty if it has none.
std::string ErrorsOf(const Design& design);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DECODING_MATCHING_H_
