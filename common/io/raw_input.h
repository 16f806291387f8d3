#ifndef PMUKIT_COMMON_IO_RAW_INPUT_H_
#define PMUKIT_COMMON_IO_RAW_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"

namespace pmukit::internal {

// An Input as its reader sees it: with its bytes.
class RawInput : public Input {
 public:
  // One of the files of a joined input. Each starts at a multiple of kPartAlignment.
  struct Part {
    std::string path;
    size_t start;
    size_t size;
    uint64_t inode;
  };
  static constexpr size_t kPartAlignment = 64 << 10;

  explicit RawInput(Input input) : Input(std::move(input)) {}
  // One that has contents(). Of a stream, it takes only a little more than `most_bytes`.
  static absl::StatusOr<RawInput> Whole(Input input, size_t most_bytes);
  // The files one after another, with zeros between them. None is kept open.
  static absl::StatusOr<RawInput> Join(std::string name, std::span<const std::string> paths);

  // The whole input, unless it is a stream. It is valid as long as any copy of owner() lives.
  std::optional<std::string_view> contents() const { return contents_; }
  const std::shared_ptr<const void>& owner() const { return owner_; }
  std::span<const Part> parts() const { return parts_; }

  // Lets the system reclaim the memory behind a piece of contents(), which stays readable.
  void Evict(std::string_view piece) const;
  // Whether contents() is that of files, so that Evict has any effect.
  bool is_mapped() const { return contents_ && (file_.is_open() || !parts_.empty()); }
  // Copies a piece of one mapped file without bringing that piece back into memory.
  absl::Status Reread(std::string_view piece, char* copy) const;

  // For a stream: waits for at least one byte, and returns 0 at the end.
  absl::StatusOr<size_t> Read(std::span<char> buffer);
  bool ReadWouldWait() const { return file_.ReadWouldWait(); }

  // For a stream: copies what was already read, and the rest, to a nameless file in $TMPDIR, so
  // that it has contents(). It stops once it has `enough` bytes.
  absl::Status Spool(std::string_view already_read, size_t enough = SIZE_MAX);

  // Keeps what a stream gives from now on, or forgets it.
  void KeepStart(bool keeps) { start_ = keeps ? std::optional<std::string>("") : std::nullopt; }
  // The same bytes for another reader, unless they are joined. A stream must have kept its start.
  // It is read to its end, and then goes on from a copy in $TMPDIR.
  absl::StatusOr<Input> Again();

 private:
  std::vector<Part> parts_;
  std::optional<std::string> start_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_RAW_INPUT_H_
