#ifndef PMUKIT_AIE_RESULTS_PAGE_H_
#define PMUKIT_AIE_RESULTS_PAGE_H_

#include <string>
#include <string_view>

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/document/document.h"

namespace pmukit::aie::results {

// One self-contained HTML page: the verdict, the total bandwidth over time, each channel and tile
// with its stalls and peaks, and the report's tables. `summary` follows as plain text, unless it is
// only the text of that report.
std::string HtmlPage(const Analysis& analysis, std::string_view title,
                     std::string_view summary = "");

namespace internal {

// That page, without a summary.
pmukit::internal::Document PageOf(const Analysis& analysis, std::string title);

}  // namespace internal
}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_PAGE_H_
