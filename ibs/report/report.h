#ifndef PMUKIT_IBS_REPORT_REPORT_H_
#define PMUKIT_IBS_REPORT_REPORT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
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

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_REPORT_REPORT_H_
