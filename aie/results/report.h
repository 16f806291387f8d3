#ifndef PMUKIT_AIE_RESULTS_REPORT_H_
#define PMUKIT_AIE_RESULTS_REPORT_H_

#include <string>

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/document/report_format.h"

namespace pmukit::aie::results {

// What `aie report` prints. Only JSON holds the analysis's warnings. The command's page is HtmlPage
// with the text form as its summary.
std::string RenderReport(const Analysis& analysis, ReportFormat format);

// What `aie compare` prints: each rate and share of two results, side by side.
std::string RenderComparison(const Analysis& before, const Analysis& after, ReportFormat format);

}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_REPORT_H_
