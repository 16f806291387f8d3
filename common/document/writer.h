#ifndef PMUKIT_COMMON_DOCUMENT_WRITER_H_
#define PMUKIT_COMMON_DOCUMENT_WRITER_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"

// Writes a Document, and makes its text safe: all output is UTF-8, and cannot steer a terminal or
// run in a spreadsheet.
namespace pmukit::internal {

// It is given one piece after another, until it returns false.
using TextSink = absl::FunctionRef<bool(std::string_view)>;

// Gathers text, and passes it on in pieces, so that the whole is never held.
class Pieces {
 public:
  explicit Pieces(TextSink sink) : sink_(sink) {}
  ~Pieces() { Flush(); }

  std::string& text() { return text_; }

  // To be called after each row. Returns false if the writer may as well stop.
  bool EndRow() {
    constexpr size_t kPieceSize = 64 << 10;
    if (text_.size() >= kPieceSize) Flush();
    return wanted_;
  }

 private:
  void Flush() {
    wanted_ = wanted_ && sink_(text_);
    text_.clear();
  }

  TextSink sink_;
  std::string text_;
  bool wanted_ = true;
};

void Write(const Document& document, ReportFormat format, TextSink sink);
std::string Render(const Document& document, ReportFormat format);

// Aligned text. Absent facts, empty tables and columns without a value are left out.
void WriteText(const Facts& facts, const std::vector<Part>& parts, bool shortens_names,
               TextSink sink);
// RFC 4180 with \n line ends. Text that a spreadsheet would run as a formula gets a ' before it.
void WriteCsv(const Document& document, TextSink sink);
// One object. Bytes that are not UTF-8 become U+FFFD.
void WriteJson(const Document& document, TextSink sink);
// The same without white space.
void WriteCompactJson(const Facts& facts, const std::vector<Table>& tables, TextSink sink);

// Single texts, as CSV and JSON hold them.
std::string CsvText(std::string_view bytes);
std::string JsonText(std::string_view bytes);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_WRITER_H_
