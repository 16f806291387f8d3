#ifndef PMUKIT_IBS_ANALYSIS_PAGE_H_
#define PMUKIT_IBS_ANALYSIS_PAGE_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "pmukit/ibs/analysis/analysis.h"

namespace pmukit::ibs {

// One self-contained page, with charts and sortable tables of up to `top` groups for each of the
// analysis's queries. If one has Query::layouts, so has the page.
std::string HtmlPage(const Analysis& analysis, std::string_view title, size_t top);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANALYSIS_PAGE_H_
