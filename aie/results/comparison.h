#ifndef PMUKIT_AIE_RESULTS_COMPARISON_H_
#define PMUKIT_AIE_RESULTS_COMPARISON_H_

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/document/document.h"

namespace pmukit::aie::results::internal {

// What `aie compare` prints.
pmukit::internal::Document ComparisonOf(const Analysis& before, const Analysis& after);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_COMPARISON_H_
