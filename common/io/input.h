#ifndef PMUKIT_COMMON_IO_INPUT_H_
#define PMUKIT_COMMON_IO_INPUT_H_

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit {
namespace internal {
class RawInput;
}  // namespace internal

// Bytes to read: a file, which is mapped into memory, or a stream such as a pipe.
class Input {
 public:
  // "-" is standard input. A file must not shrink while it is being read.
  static absl::StatusOr<Input> Open(std::string_view path);
  static Input FromBytes(std::string name, std::string bytes);
  // The bytes are not copied, and must outlive whatever reads them.
  static Input FromView(std::string name, std::string_view bytes);

  // For messages.
  const std::string& name() const { return name_; }
  void Rename(std::string name) { name_ = std::move(name); }
  // A stream has none.
  std::optional<size_t> size() const {
    return contents_ ? std::optional(contents_->size()) : std::nullopt;
  }

 private:
  friend class internal::RawInput;

  Input() = default;
  // Without a file, it maps zeros.
  absl::Status Map(size_t start, size_t end);

  std::string name_;
  internal::Descriptor file_;
  std::optional<std::string_view> contents_;
  std::shared_ptr<const void> owner_;
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_IO_INPUT_H_
