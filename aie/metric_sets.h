#ifndef PMUKIT_AIE_METRIC_SETS_H_
#define PMUKIT_AIE_METRIC_SETS_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie {

namespace internal {

struct SetRecipe {
  // As ParseMetric takes them, with '#' for the chosen channel. Empty if the set cannot be planned.
  std::string_view metrics = {};
  std::string_view metrics_on_aie1 = {};  // If they differ.
  bool on_one_tile = false;               // Unless tiles are named: column 0, the first core row.
  std::string_view metrics_on_aie4 = {};
  std::string_view obstacle = {};  // Why it cannot be planned.
  // The core has an unrelated set of this name, which is the one meant unless a module is given.
  bool is_namesake = false;
};

}  // namespace internal

// A named list of metrics, as AMD's aie_dtrace and aie_profile plugins know it.
struct MetricSet {
  Module module;
  std::string_view name;
  internal::SetRecipe recipe;
};

std::span<const MetricSet> AllMetricSets();

// `module` is needed for a name that several modules have.
absl::StatusOr<const MetricSet*> FindMetricSet(std::string_view name,
                                               std::optional<Module> module = {});

// In a set that names both channels, `channel` keeps only that one. In others it is 0 by default.
absl::StatusOr<std::vector<Metric>> MetricsOf(const MetricSet& set, Device device,
                                              std::optional<int> channel = {});

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_METRIC_SETS_H_
