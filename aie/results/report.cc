#include "pmukit/aie/results/report.h"

#include "pmukit/aie/results/comparison.h"
#include "pmukit/aie/results/tables.h"
#include "pmukit/common/table/render.h"

namespace pmukit::aie::results {

std::string RenderReport(const Analysis& analysis, ReportFormat format) {
  pmukit::internal::Report report = internal::TablesOf(analysis);
  report.closing_facts.push_back({"warnings", "", analysis.warnings()});
  return Render(report, format);
}

std::string RenderComparison(const Analysis& before, const Analysis& after, ReportFormat format) {
  pmukit::internal::Report report = internal::ComparisonOf(before, after);
  std::vector<std::string> warnings = before.warnings();
  warnings.insert(warnings.end(), after.warnings().begin(), after.warnings().end());
  report.closing_facts.push_back({"warnings", "", warnings});
  return Render(report, format);
}

}  // namespace pmukit::aie::results
