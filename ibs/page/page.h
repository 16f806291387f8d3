#ifndef PMUKIT_IBS_PAGE_PAGE_H_
#define PMUKIT_IBS_PAGE_PAGE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/annotate/source_files.h"
#include "pmukit/ibs/page/page_input.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs {

// One self-contained page, with charts and sortable tables of up to `top` groups for each of the
// analysis's queries. With PageQueries, it also has a flame graph, annotated code and layouts.
// `sources` may be null.
std::string HtmlPage(const Analysis& analysis, const PageText& text, size_t top,
                     SourceFiles* sources);

namespace internal {

// That page, or one that is served. The input must outlive it.
pmukit::internal::Document PageOf(const PageInput& input);

// Such as "IBS report: perf.data".
std::string TitleOf(const Analysis& analysis, std::string_view captures);

// What a page's captures can tell.
struct PageReach {
  // Or else no sample says more than where it fell, and so only the listed code is analysed.
  bool tells_of_data = true;
  bool has_heap_logs = false;
};

// PageQueries, with as much as such captures can answer.
std::vector<Query> QueriesOfPage(const ReportOptions& options, PageReach reach);

}  // namespace internal

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PAGE_PAGE_H_
