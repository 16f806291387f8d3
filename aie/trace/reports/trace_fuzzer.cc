#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "pmukit/aie/trace/decoding/spans.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/export.h"
#include "pmukit/aie/trace/reports/page.h"
#include "pmukit/aie/trace/reports/summary.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace pmukit::aie::trace;
  static const auto* const kDesign = new Design(test::DesignOf(test::KernelDesign({0, 1})));
  const absl::StatusOr<Trace> trace =
      Trace::Open(pmukit::Input::FromView("in", {reinterpret_cast<const char*>(data), size}),
                  {.design = *kDesign});
  if (!trace.ok()) {
    if (!trace.status().message().starts_with("in:")) std::abort();
    return 0;
  }
  Summary summary = Summarize(*trace);

  // Two bytes can stand for 8184 spans, which only the summary takes at once.
  uint64_t records = 0;
  for (const UnitSummary& unit : summary.units) {
    for (const EventTotal& event : unit.events)
      records += unit.addresses.empty() ? event.spans : event.cycles;
  }
  if (records > 20'000) return 0;
  HtmlPage(*trace, summary, "");
  for (const ExportFormat format :
       {ExportFormat::kPerfetto, ExportFormat::kCsv, ExportFormat::kMlirAie}) {
    if (!Export(*trace, format, [](std::string_view /*text*/) { return absl::OkStatus(); }).ok())
      std::abort();
  }

  // The spans must add up to the summary.
  ForEachSpan(*trace, [&](const Span& span) {
    EventTotal& left = summary.units[span.unit].events[span.position];
    left = {left.cycles - span.cycles, left.spans - 1};
  });
  for (const UnitSummary& unit : summary.units) {
    for (const EventTotal& left : unit.events) {
      if (unit.addresses.empty() && (left.cycles != 0 || left.spans != 0)) std::abort();
    }
  }
  return 0;
}
