#ifndef PMUKIT_IBS_PAGE_PAGE_H_
#define PMUKIT_IBS_PAGE_PAGE_H_

#include <cstddef>
#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/annotate/source_files.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs {

// One self-contained page, with charts and sortable tables of up to `top` groups for each of the
// analysis's queries. With PageQueries, it also has a flame graph, annotated code and layouts.
// `sources` may be null.
std::string HtmlPage(const Analysis& analysis, const PageText& text, size_t top,
                     SourceFiles* sources);

namespace internal {

// That page. The analysis must outlive it.
pmukit::internal::Document PageOf(const Analysis& analysis, const PageText& text, size_t top,
                                  SourceFiles* sources);

}  // namespace internal

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PAGE_PAGE_H_
