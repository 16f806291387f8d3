#ifndef PMUKIT_AIE_RESULTS_HEAT_MAP_H_
#define PMUKIT_AIE_RESULTS_HEAT_MAP_H_

#include <span>

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/document/document.h"

namespace pmukit::aie::results::internal {

// A strip for each total and each unit's work, and one for its largest stall. heat_map.js draws
// them. The analysis must have some time.
pmukit::internal::Widget HeatMap(const Analysis& analysis, std::span<const Unit> units);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_HEAT_MAP_H_
