#ifndef PMUKIT_AIE_SELECTION_H_
#define PMUKIT_AIE_SELECTION_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/plan.h"

namespace pmukit::aie {

// Reads "[TILES:]WHAT[:CHANNEL]". TILES is "all", "COLUMN", "FIRST:LAST", "{COLUMN,ROW}" or two
// such corners. WHAT is a metric set, perhaps after "MODULE.", or metrics joined by commas.
absl::StatusOr<Selection> ParseSelection(std::string_view text, Device device);

// Why the set cannot be planned on all of the array, in words. Empty if it can.
std::string WhyNotPlanned(const MetricSet& set, const Array& array);

namespace internal {

// The parts of a selection, whose syntax is that of an entry in xrt.ini.
struct SelectionParts {
  // In xrt.ini, a later kind overrides an earlier one.
  enum class Reach : uint8_t { kAll, kRange, kOne };

  Reach reach = Reach::kAll;
  TileRange tiles;
  std::string what;
  std::vector<int> channels;
};

absl::StatusOr<SelectionParts> SplitSelection(std::string_view text);

}  // namespace internal
}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_SELECTION_H_
