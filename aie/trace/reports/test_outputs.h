#ifndef PMUKIT_AIE_TRACE_REPORTS_TEST_OUTPUTS_H_
#define PMUKIT_AIE_TRACE_REPORTS_TEST_OUTPUTS_H_

#include <string>
#include <vector>

#include "pmukit/aie/trace/decoding/spans.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/export.h"
#include "pmukit/aie/trace/reports/report.h"

// What a trace gives, in forms that tests can compare.
namespace pmukit::aie::trace::test {

// Sorted.
std::vector<Span> SpansOf(const Trace& trace);
std::vector<Span> SpansOf(const std::vector<Frame>& frames);

std::string WarningsOf(const Trace& trace);
std::string DocumentOf(const Trace& trace, ReportFormat format);
std::string Exported(const Trace& trace, ExportFormat format);
std::string RefusalOf(const Words& words, TraceOptions options = {});

}  // namespace pmukit::aie::trace::test

#endif  // PMUKIT_AIE_TRACE_REPORTS_TEST_OUTPUTS_H_
