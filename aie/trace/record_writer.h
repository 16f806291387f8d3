#ifndef PMUKIT_AIE_TRACE_RECORD_WRITER_H_
#define PMUKIT_AIE_TRACE_RECORD_WRITER_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/common/text/text_writer.h"

namespace pmukit::aie::trace::internal {

// Gathers short records into large writes. After a write fails, the rest are dropped.
class RecordWriter {
 public:
  using Write = absl::FunctionRef<absl::Status(std::string_view)>;

  explicit RecordWriter(Write write) : write_(write), text_(kBatch + kRoom, '\0') {}

  // Starts a record with `head`. There is room for a few words and numbers after it.
  pmukit::internal::TextWriter Begin(std::string_view head) {
    if (size_ + head.size() > kBatch) [[unlikely]] {
      Flush();
      if (head.size() + kRoom > text_.size()) text_.resize(head.size() + kRoom);
    }
    pmukit::internal::TextWriter writer(&text_[size_]);
    writer.Text(head);
    return writer;
  }
  void End(pmukit::internal::TextWriter writer) { size_ = writer.position() - text_.data(); }
  void Add(std::string_view record) { End(Begin(record)); }

  const absl::Status& Flush() {
    if (status_.ok() && size_ > 0) status_ = write_({text_.data(), size_});
    size_ = 0;
    return status_;
  }
  bool ok() const { return status_.ok(); }

 private:
  static constexpr size_t kBatch = 1 << 17;
  static constexpr size_t kRoom = 256;

  Write write_;
  std::string text_;
  size_t size_ = 0;
  absl::Status status_;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_RECORD_WRITER_H_
