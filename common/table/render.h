#ifndef PMUKIT_COMMON_TABLE_RENDER_H_
#define PMUKIT_COMMON_TABLE_RENDER_H_

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "pmukit/common/table/report.h"
#include "pmukit/common/table/report_format.h"

namespace pmukit::internal {

// Aligned text. Absent facts, empty tables and columns without a value are left out.
std::string RenderText(const Report& report);

// RFC 4180 with \n line ends. Text that a spreadsheet would run as a formula gets a ' before it.
std::string RenderCsv(const Report& report);

// One object. Bytes that are not UTF-8 become U+FFFD.
std::string RenderJson(const Report& report);

// One of those three.
std::string Render(const Report& report, ReportFormat format);

// The same in pieces, so that the whole text is never held. It stops once `sink` returns false.
void RenderInPieces(const Report& report, ReportFormat format,
                    absl::FunctionRef<bool(std::string_view)> sink);

// Single texts, as CSV and JSON hold them.
std::string CsvText(std::string_view bytes);
std::string JsonText(std::string_view bytes);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_RENDER_H_
