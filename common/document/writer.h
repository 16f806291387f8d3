#ifndef PMUKIT_COMMON_DOCUMENT_WRITER_H_
#define PMUKIT_COMMON_DOCUMENT_WRITER_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"
#include "pmukit/common/io/buffered_writer.h"

// Writes a Document, and makes its text safe: all output is UTF-8, and cannot steer a terminal or
// run in a spreadsheet.
namespace pmukit::internal {

absl::Status Write(const Document& document, ReportFormat format, WriteBytes write);
std::string Render(const Document& document, ReportFormat format);

// Aligned text. Absent facts, empty tables and columns without a value are left out.
void WriteText(const Facts& facts, const std::vector<Part>& parts, bool shortens_names,
               BufferedWriter& out);
// RFC 4180 with \n line ends. Text that a spreadsheet would run as a formula gets a ' before it.
void WriteCsv(const Document& document, BufferedWriter& out);
// One object. Bytes that are not UTF-8 become U+FFFD.
void WriteJson(const Document& document, BufferedWriter& out);
// The same without white space.
void WriteCompactJson(const Facts& facts, const std::vector<Table>& tables, BufferedWriter& out);

// Single texts, as CSV and JSON hold them.
std::string CsvText(std::string_view bytes);
std::string JsonText(std::string_view bytes);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_WRITER_H_
