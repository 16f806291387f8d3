#include "pmukit/common/document/writer.h"

namespace pmukit::internal {

absl::Status Write(const Document& document, ReportFormat format, WriteBytes write) {
  BufferedWriter out(write);
  if (format == ReportFormat::kText)
    WriteText(document.facts, document.parts, document.shortens_names, out);
  if (format == ReportFormat::kJson) WriteJson(document, out);
  if (format == ReportFormat::kCsv) WriteCsv(document, out);
  return out.Flush();
}

std::string Render(const Document& document, ReportFormat format) {
  std::string text;
  Write(document, format, [&](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  }).IgnoreError();
  return text;
}

}  // namespace pmukit::internal
