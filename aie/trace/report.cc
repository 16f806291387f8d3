#include "pmukit/aie/trace/report.h"

#include "pmukit/aie/trace/tables.h"
#include "pmukit/common/document/writer.h"

namespace pmukit::aie::trace {

std::string RenderReport(const Trace& trace, const Summary& summary, ReportFormat format) {
  return Render(internal::DocumentOf(trace, summary), format);
}

}  // namespace pmukit::aie::trace
