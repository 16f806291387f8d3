#include "pmukit/aie/trace/reports/test_outputs.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_join.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {

std::vector<Span> SpansOf(const Trace& trace) {
  std::vector<Span> spans;
  ForEachSpan(trace, [&](const Span& span) { spans.push_back(span); });
  std::ranges::sort(spans);
  return spans;
}

std::vector<Span> SpansOf(const std::vector<Frame>& frames) {
  return SpansOf(OpenWords(Encode(frames)));
}

std::string WarningsOf(const Trace& trace) {
  return absl::StrJoin(Summarize(trace).warnings, "\n");
}

std::string DocumentOf(const Trace& trace, ReportFormat format) {
  return RenderReport(trace, Summarize(trace), format);
}

std::string Exported(const Trace& trace, ExportFormat format) {
  std::string text;
  Must(Export(trace, format, [&](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  }));
  return text;
}

std::string RefusalOf(const Words& words, TraceOptions options) {
  return ErrorOf(Trace::Open(Input::FromBytes("t", ToBytes(words)), std::move(options)));
}

}  // namespace pmukit::aie::trace::test
