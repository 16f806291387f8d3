#include "pmukit/ibs/analysis/report.h"

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/table/render.h"
#include "pmukit/ibs/analysis/report_tables.h"

namespace pmukit::ibs {
namespace {

Query QueryOf(View view, std::optional<Key> by) {
  if (by || view == View::kSharing) return {view, by};
  return {view, view == View::kBranches ? Key::kAddress : Key::kSymbol};
}

}  // namespace

std::vector<Query> ReportQueries(const ReportOptions& options) {
  if (options.view) return {QueryOf(*options.view, options.by)};
  return {QueryOf(View::kMemory, options.by),
          {View::kTlb},
          {View::kBranches},
          {View::kFetch},
          QueryOf(View::kSamples, options.by)};
}

std::vector<Query> PageQueries(std::optional<Key> by) {
  std::vector<Query> queries;
  for (int view = 0; view <= static_cast<int>(View::kSamples); ++view) {
    queries.push_back(QueryOf(static_cast<View>(view), by));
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
