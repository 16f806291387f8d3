#include "pmukit/aie/results/report.h"

#include "pmukit/aie/results/tables.h"
#include "pmukit/common/table/render.h"

namespace pmukit::aie::results {

std::string RenderReport(const Analysis& analysis, ReportFormat format) {
  pmukit::internal::Report report = internal::TablesOf(analysis);
  report.closing_facts.push_back({"warnings", "", analysis.warnings()});
  if (format == ReportFormat::kJson) return RenderJson(report);
  return format == ReportFormat::kCsv ? RenderCsv(report) : RenderText(report);
}

}  // namespace pmukit::aie::results
