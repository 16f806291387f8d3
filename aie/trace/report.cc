#include "pmukit/aie/trace/report.h"

#include "pmukit/aie/trace/tables.h"
#include "pmukit/common/table/render.h"

namespace pmukit::aie::trace {

std::string RenderReport(const Trace& trace, const Summary& summary, ReportFormat format) {
  pmukit::internal::Report report = internal::TablesOf(trace, summary, format);
  report.closing_facts.push_back({"warnings", "", summary.warnings});
  return Render(report, format);
}

}  // namespace pmukit::aie::trace
