#include "pmukit/aie/results/report.h"

#include "pmukit/aie/results/comparison.h"
#include "pmukit/aie/results/tables.h"
#include "pmukit/common/document/writer.h"

namespace pmukit::aie::results {

std::string RenderReport(const Analysis& analysis, ReportFormat format) {
  return Render(internal::DocumentOf(analysis), format);
}

std::string RenderComparison(const Analysis& before, const Analysis& after, ReportFormat format) {
  return Render(internal::ComparisonOf(before, after), format);
}

}  // namespace pmukit::aie::results
