#ifndef PMUKIT_AIE_TRACE_REPORTS_DIVISION_H_
#define PMUKIT_AIE_TRACE_REPORTS_DIVISION_H_

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/reports/summary.h"

// Divides the time that the host measured into what one tile did.
namespace pmukit::aie::trace::internal {

// One tile's, through all slices.
struct Division {
  enum Part : uint8_t {
    kNotTraced,
    kFirstData,
    kCalls,
    kStallsBetween,
    kOtherBetween,
    kDrain,
    kOtherDesigns,
    kUnknown,
    kParts
  };

  void Add(const UnitSummary& unit);
  // The longest unit of a slice that does not trace this tile.
  void AddOtherDesign(const UnitSummary& unit);
  // Empty if the trace does not show it. The others add up to the host's time.
  std::optional<double> Microseconds(const Trace& trace, int part) const;

  std::array<std::optional<uint64_t>, kParts> cycles = {};
  uint64_t traced = 0;
  uint64_t runs = 0;
  bool is_whole = true;
};
using Divisions = std::map<Tile, Division>;

// Of the tiles with a core, or without any, of the others. Empty without the host's time.
Divisions Divide(const Trace& trace, const Summary& summary);

// The warning, if the host's time cannot be divided, or a tile's trace is longer than it.
std::optional<std::string> DoubtOfHostTime(const Trace& trace, const Summary& summary);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_DIVISION_H_
