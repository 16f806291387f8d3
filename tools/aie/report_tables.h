#ifndef PMUKIT_TOOLS_AIE_REPORT_TABLES_H_
#define PMUKIT_TOOLS_AIE_REPORT_TABLES_H_

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/table/report.h"

namespace pmukit::cli {

// The result of `aie report`.
internal::Report BandwidthReport(const aie::results::Analysis& analysis);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_AIE_REPORT_TABLES_H_
