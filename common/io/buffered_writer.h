#ifndef PMUKIT_COMMON_IO_BUFFERED_WRITER_H_
#define PMUKIT_COMMON_IO_BUFFERED_WRITER_H_

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/common/text/text_writer.h"

namespace pmukit::internal {

// It is given one piece of an output after another. Each is valid during the call.
using WriteBytes = absl::FunctionRef<absl::Status(std::string_view)>;

// Gathers short texts into large writes, so that no output is ever held whole. After a write fails,
// the rest are dropped.
class BufferedWriter {
 public:
  explicit BufferedWriter(WriteBytes write) : write_(write) {}

  // Starts with `head`. There is room for a few words and numbers after it.
  TextWriter Begin(std::string_view head) {
    if (size_ + head.size() + kRoom > text_.size()) [[unlikely]] {
      MakeRoom(head.size() + kRoom);
    }
    TextWriter writer(&text_[size_]);
    writer.Text(head);
    return writer;
  }
  void End(TextWriter writer) { size_ = writer.position() - text_.data(); }
  void Add(std::string_view text) { End(Begin(text)); }
  void Add(char c) {
    if (size_ == text_.size()) [[unlikely]] {
      MakeRoom(1);
    }
    text_[size_++] = c;
  }

  // If not, the caller may as well stop.
  bool ok() const { return status_.ok(); }
  // To be called at the end.
  const absl::Status& Flush() {
    if (status_.ok() && size_ > 0) status_ = write_({text_.data(), size_});
    size_ = 0;
    return status_;
  }

 private:
  static constexpr size_t kPieceSize = 128 << 10;
  static constexpr size_t kRoom = 256;

  // The buffer grows as it fills, so that a short output costs little.
  [[gnu::noinline]] void MakeRoom(size_t more) {
    if (size_ + more > kPieceSize) Flush().IgnoreError();
    if (size_ + more > text_.size())
      text_.resize(std::max(size_ + more, std::min(2 * text_.size(), kPieceSize)));
  }

  WriteBytes write_;
  std::string text_;
  size_t size_ = 0;
  absl::Status status_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_BUFFERED_WRITER_H_
