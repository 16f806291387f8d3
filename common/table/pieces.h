#ifndef PMUKIT_COMMON_TABLE_PIECES_H_
#define PMUKIT_COMMON_TABLE_PIECES_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "pmukit/common/table/report.h"

namespace pmukit::internal {

// Gathers text, and passes it to a sink in pieces. The sink returns false to be given no more.
class Pieces {
 public:
  explicit Pieces(absl::FunctionRef<bool(std::string_view)> sink) : sink_(sink) {}

  std::string& text() { return text_; }

  // To be called after each row. Returns false if the writer may as well stop.
  bool EndRow() {
    constexpr size_t kPieceSize = 64 << 10;
    if (text_.size() >= kPieceSize) Flush();
    return wanted_;
  }

  void Flush() {
    wanted_ = wanted_ && sink_(text_);
    text_.clear();
  }

 private:
  absl::FunctionRef<bool(std::string_view)> sink_;
  std::string text_;
  bool wanted_ = true;
};

// The formats behind render.h.
void WriteText(const Report& report, Pieces& out);
void WriteCsv(const Report& report, Pieces& out);
void WriteJson(const Report& report, Pieces& out);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_PIECES_H_
