#ifndef PMUKIT_AIE_RESULTS_COMPARISON_H_
#define PMUKIT_AIE_RESULTS_COMPARISON_H_

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/table/report.h"

namespace pmukit::aie::results::internal {

// The facts and the table of `aie compare`, less its warnings.
pmukit::internal::Report ComparisonOf(const Analysis& before, const Analysis& after);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_COMPARISON_H_
