#include "pmukit/ibs/report/report.h"

#include <algorithm>
#include <iterator>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/ibs/report/report_tables.h"

namespace pmukit::ibs {
namespace {

Query QueryOf(View view, ReportOptions options) {
  // Fetches and branches are not about data.
  if (view == View::kFetch || view == View::kBranches) {
    options.by = internal::KeysThatNeed(options.by, internal::Stage::kData, /*need=*/false);
  }
  if (view != options.view.value_or(View::kMemory)) options.measure = std::nullopt;
  if (options.by.empty()) {
    if (view == View::kSharing && !options.measure && !options.callers && !options.children)
      return {view};
    options.by = view == View::kBranches && !options.children ? Key::kAddress : Key::kSymbol;
  }
  return {.view = view,
          .by = options.by,
          .callers = options.callers,
          .children = options.children,
          .measure = options.measure};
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
  queries.back().call_tree = true;
  Query& memory = queries.front();
  memory.layouts = memory.by.Meets(internal::kTypeKeys) && !memory.children;
  if (!memory.layouts)
    queries.push_back({.view = View::kMemory, .by = Key::kMember, .layouts = true});
  std::ranges::copy(internal::kListingQueries, std::back_inserter(queries));
  return queries;
}

absl::StatusOr<std::string> RenderReport(const Analysis& analysis, const ReportOptions& options,
                                         ReportFormat format) {
  PMUKIT_ASSIGN_OR_RETURN(const pmukit::internal::Document document,
                          internal::DocumentOf(analysis, options, format));
  return Render(document, format);
}

}  // namespace pmukit::ibs
