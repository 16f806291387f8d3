#include "pmukit/common/table/render.h"

#include "pmukit/common/table/pieces.h"

namespace pmukit::internal {
std::string Render(const Report& report, ReportFormat format) {
  std::string text;
  RenderInPieces(report, format, [&](std::string_view piece) {
    text += piece;
    return true;
  });
  return text;
}

void RenderInPieces(const Report& report, ReportFormat format,
                    absl::FunctionRef<bool(std::string_view)> sink) {
  Pieces out(sink);
  switch (format) {
    case ReportFormat::kText:
      WriteText(report, out);
      break;
    case ReportFormat::kJson:
      WriteJson(report, out);
      break;
    case ReportFormat::kCsv:
      WriteCsv(report, out);
      break;
  }
  out.Flush();
}

std::string RenderText(const Report& report) { return Render(report, ReportFormat::kText); }
std::string RenderCsv(const Report& report) { return Render(report, ReportFormat::kCsv); }
std::string RenderJson(const Report& report) { return Render(report, ReportFormat::kJson); }

}  // namespace pmukit::internal
