#ifndef PMUKIT_AIE_TRACE_REPORTS_PAGE_H_
#define PMUKIT_AIE_TRACE_REPORTS_PAGE_H_

#include <string>
#include <string_view>

#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/common/document/document.h"

namespace pmukit::aie::trace {

// One self-contained HTML page: the verdict, a timeline that zooms, and each unit's figures. The
// summary must be the trace's. Past two million spans, the busiest rows join neighbouring spans,
// and say so.
std::string HtmlPage(const Trace& trace, const Summary& summary, std::string_view title);

namespace internal {

// That page. The trace and the summary must outlive it.
pmukit::internal::Document PageOf(const Trace& trace, const Summary& summary, std::string title);

}  // namespace internal
}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_REPORTS_PAGE_H_
