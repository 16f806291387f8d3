#ifndef PMUKIT_COMMON_IO_TEXT_FILE_H_
#define PMUKIT_COMMON_IO_TEXT_FILE_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/io/raw_input.h"

namespace pmukit::internal {

// An input that is UTF-8 text, all in memory. Views of it stay valid when it is moved.
class TextFile {
 public:
  // Refuses UTF-16, and more than `most_bytes`.
  static absl::StatusOr<TextFile> From(Input input, size_t most_bytes);

  const std::string& name() const { return input_.name(); }
  // Without a byte order mark.
  std::string_view text() const { return text_; }
  // It keeps text() valid, without keeping the file open.
  const std::shared_ptr<const void>& owner() const { return input_.owner(); }
  void Evict(std::string_view part) const { input_.Evict(part); }

  // "NAME:LINE: CAUSE"
  std::string Message(size_t line, std::string_view cause) const;
  absl::Status Error(size_t line, std::string_view cause) const;

 private:
  TextFile(RawInput input, std::string_view text) : input_(std::move(input)), text_(text) {}

  RawInput input_;
  std::string_view text_;
};

// Steps through lines that end in LF or CRLF.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  // For a file that may be large: the memory behind earlier lines is given back on the way. They
  // stay readable. The file must outlive this.
  explicit Lines(const TextFile& file) : rest_(file.text()), file_(&file) { PlanEviction(); }

  // The next line without the white space around it, or nothing at the end.
  std::optional<std::string_view> Next();
  // Of the last line returned, from 1.
  size_t number() const { return number_; }

 private:
  void PlanEviction();
  void Evict();

  std::string_view rest_;
  const TextFile* file_ = nullptr;
  size_t evicted_ = 0;
  size_t evict_at_rest_ = 0;  // The size of `rest_` at which to evict next.
  size_t number_ = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_TEXT_FILE_H_
