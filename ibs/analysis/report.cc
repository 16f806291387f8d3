#include "pmukit/ibs/analysis/report.h"

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/table/render.h"
#include "pmukit/ibs/analysis/report_tables.h"

namespace pmukit::ibs {
namespace {

Query QueryOf(View view, const ReportOptions& options) {
  const bool needs_groups = options.by || options.callers || options.children;
  if (view == View::kSharing && !needs_groups) return {view};
  return {view,
          options.by.value_or(view == View::kBranches && !options.children ? Key::kAddress
                                                                           : Key::kSymbol),
          options.also_by, options.callers, options.children};
}

}  // namespace

std::vector<Query> ReportQueries(const ReportOptions& options) {
  if (options.view) return {QueryOf(*options.view, options)};
  return {QueryOf(View::kMemory, options),
          {View::kTlb},
          {View::kBranches},
          {View::kFetch},
          QueryOf(View::kSamples, options)};
}

std::vector<Query> PageQueries(const ReportOptions& options) {
  std::vector<Query> queries;
  for (int view = 0; view <= static_cast<int>(View::kSamples); ++view) {
    queries.push_back(QueryOf(static_cast<View>(view), options));
  }
  return queries;
}

absl::StatusOr<std::string> RenderReport(const Analysis& analysis, const ReportOptions& options,
                                         ReportFormat format) {
  PMUKIT_ASSIGN_OR_RETURN(pmukit::internal::Report report,
                          internal::ReportOf(analysis, options, format));
  report.closing_facts.push_back({"warnings", "", analysis.warnings()});
  return pmukit::internal::Render(report, format);
}

}  // namespace pmukit::ibs
