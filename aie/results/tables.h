#ifndef PMUKIT_AIE_RESULTS_TABLES_H_
#define PMUKIT_AIE_RESULTS_TABLES_H_

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/table/report.h"

namespace pmukit::aie::results::internal {

// The facts and tables of `aie report`, less its warnings.
pmukit::internal::Report TablesOf(const Analysis& analysis);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_TABLES_H_
