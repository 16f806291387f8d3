#include "pmukit/common/document/writer.h"

namespace pmukit::internal {

void Write(const Document& document, ReportFormat format, TextSink sink) {
  switch (format) {
    case ReportFormat::kText:
      return WriteText(document.facts, document.parts, document.shortens_names, sink);
    case ReportFormat::kJson:
      return WriteJson(document, sink);
    case ReportFormat::kCsv:
      return WriteCsv(document, sink);
  }
}

std::string Render(const Document& document, ReportFormat format) {
  std::string text;
  Write(document, format, [&](std::string_view piece) {
    text += piece;
    return true;
  });
  return text;
}

}  // namespace pmukit::internal
