#ifndef PMUKIT_IBS_REPORT_REPORT_TABLES_H_
#define PMUKIT_IBS_REPORT_REPORT_TABLES_H_

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/document/document.h"
#include "pmukit/ibs/report/report.h"

// Reports as tables, for the command and the page. The analysis must outlive them.
namespace pmukit::ibs::internal {

// What RenderReport writes.
absl::StatusOr<pmukit::internal::Document> DocumentOf(const Analysis& analysis,
                                                      const ReportOptions& options,
                                                      ReportFormat format);

// The totals of the captures, with their notes and warnings.
pmukit::internal::Document SummaryOf(const Analysis& analysis);

// The tables of one view, with up to `top` groups. For people, they leave out some detail.
// The sharing view sets `line_count` to the number of contended lines, shown or not.
std::vector<pmukit::internal::Table> TablesOf(const Analysis& analysis, const ViewResult& result,
                                              size_t top, bool for_people,
                                              size_t* line_count = nullptr);

// In a sentence. It is empty if the result is not.
std::string WhyEmpty(const Analysis& analysis, const ViewResult& result);

// Null if the analysis has none. A query without a key takes a result with any.
const ViewResult* ResultOf(const Analysis& analysis, Query query);

// Whether a report of this query shows any name that binaries give.
bool NeedsSymbols(Query query);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_REPORT_TABLES_H_
