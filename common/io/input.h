#ifndef PMUKIT_COMMON_IO_INPUT_H_
#define PMUKIT_COMMON_IO_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit {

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

  // The rest serves pmukit's readers, and is not API.

  // The whole input, unless it is a stream. It is valid as long as any copy of owner() lives.
  std::optional<std::string_view> contents() const { return contents_; }
  const std::shared_ptr<const void>& owner() const { return owner_; }

  // Lets the system reclaim the memory behind a part of contents(), which stays readable.
  void Evict(std::string_view part) const;
  // Whether contents() is a file's, so that Evict has any effect.
  bool is_mapped() const { return contents_.has_value() && file_.is_open(); }
  // Copies a part of a mapped file's contents() without bringing that part back into memory.
  absl::Status Reread(std::string_view part, char* copy) const;

  // For a stream: waits for at least one byte, and returns 0 at the end.
  absl::StatusOr<size_t> Read(std::span<char> buffer);
  bool ReadWouldWait() const { return file_.ReadWouldWait(); }

  // For a stream: copies the part that was already read, and the rest, to a nameless file in
  // $TMPDIR, so that it has contents(). It stops once it has `enough` bytes.
  absl::Status Spool(std::string_view already_read, size_t enough = SIZE_MAX);

 private:
  Input() = default;
  absl::Status Map(size_t start, size_t end);

  std::string name_;
  internal::Descriptor file_;
  std::optional<std::string_view> contents_;
  std::shared_ptr<const void> owner_;
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_IO_INPUT_H_
