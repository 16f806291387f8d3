#ifndef PMUKIT_AIE_PLAN_H_
#define PMUKIT_AIE_PLAN_H_

#include <climits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/tile_plan.h"

namespace pmukit::aie {

// A rectangle of tiles, corners included. Its rows count from the first row of their kind, as in
// xrt.ini, and kToEnd goes as far as the array does.
struct TileRange {
  static constexpr int kToEnd = INT_MAX;

  Tile first = {0, 0};
  Tile last = {kToEnd, kToEnd};
};

// What to count on which tiles.
struct Selection {
  std::vector<Metric> metrics;
  TileRange tiles = {};
};

struct Plan {
  Array array;
  // Both have the interface tiles first, then memory tiles, then core tiles, each by column and
  // row.
  std::vector<Write> writes;
  std::vector<Counter> counters;
};

// Selections add up, and a metric that a tile gets twice takes one counter.
absl::StatusOr<Plan> MakePlan(const Array& array, std::span<const Selection> selections);

// The tiles of `range` that have the module, or an error if the range leaves the array.
absl::StatusOr<std::vector<Tile>> TilesOf(const Array& array, Module module,
                                          const TileRange& range);

uint32_t ReadAddressOf(Device device, const Counter& counter);

// What one of the plan's writes is for, in words.
std::string Describe(const Plan& plan, const Write& write);

// Words for a TilePlan's refusal, with the limit that was met.
absl::Status ToStatus(const Refusal& refusal, Device device);

namespace internal {

// The same, without the metric's name.
std::string CauseOf(const Refusal& refusal, Device device);

}  // namespace internal
}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_PLAN_H_
