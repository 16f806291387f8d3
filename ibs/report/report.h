#ifndef PMUKIT_IBS_REPORT_REPORT_H_
#define PMUKIT_IBS_REPORT_REPORT_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"
#include "pmukit/ibs/tally/analysis.h"

// What `ibs report` prints.
namespace pmukit::ibs {

// Whatever is left empty is as in the command.
struct ReportOptions {
  std::optional<View> view = {};  // Without one, it is the overview.
  KeySet by = {};
  std::optional<size_t> top = {};  // The most groups to show.
  // As in a Query.
  bool callers = false;
  bool children = false;
  std::optional<Measure> measure = {};  // One of that view, or for the overview of the memory view.
};

// What an Analysis must be asked for this report.
std::vector<Query> ReportQueries(const ReportOptions& options);
// The same for a page with every view. They also serve the report, whatever its view.
std::vector<Query> PageQueries(const ReportOptions& options);

// It fails if the analysis lacks one of the report's queries.
absl::StatusOr<std::string> RenderReport(const Analysis& analysis, const ReportOptions& options,
                                         ReportFormat format);

// What a page cannot learn from an Analysis. Its reader may never see the command that made it.
struct PageText {
  std::string title;
  std::vector<std::string> filters = {};   // Each in words, such as "--symbol scan".
  std::vector<std::string> warnings = {};  // Such as those of the SymbolSource.
};

namespace internal {

// Reports as tables, for the command and the page. The analysis must outlive them.

// What RenderReport writes.
absl::StatusOr<pmukit::internal::Document> DocumentOf(const Analysis& analysis,
                                                      const ReportOptions& options,
                                                      ReportFormat format);

// The totals of the captures, with their notes and warnings.
pmukit::internal::Document SummaryOf(const Analysis& analysis);

// The tables of one view, with up to `top` groups. For people, they leave out some detail.
std::vector<pmukit::internal::Table> TablesOf(const Analysis& analysis, const ViewResult& result,
                                              size_t top, bool for_people);

// In a sentence. It is empty if the result is not.
std::string WhyEmpty(const Analysis& analysis, const ViewResult& result);

// Null if the analysis has none. A query without a key takes a result with any.
const ViewResult* ResultOf(const Analysis& analysis, Query query);

// Whether a report of this query shows any name that binaries give.
bool NeedsSymbols(Query query);

// A page that so far has its title, all the warnings and the filters.
pmukit::internal::Document BeginPage(const PageText& text,
                                     std::span<const std::string> more_warnings);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_REPORT_REPORT_H_
