#ifndef PMUKIT_IBS_HEAP_LOG_READER_H_
#define PMUKIT_IBS_HEAP_LOG_READER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/ibs/heap/format.h"

namespace pmukit::ibs::internal::heap {

inline constexpr char kNothingLogged[] =
    "no allocation was logged; a static or set-uid program does not load the library that logs "
    "them";

struct Event {
  size_t stream = 0;  // Its place among those that are read.
  // The log lacks the rest of the stream. Then only `time` is set.
  bool is_cut = false;
  EventKind kind = EventKind::kStack;
  uint64_t time = 0;
  uint64_t started = 0;  // Of a call that fills its object.
  uint64_t address = 0;
  uint64_t size = 0;
  std::span<const uint64_t> stack = {};  // Only for kStack.
  // The visitor's own number for the event's stack, to set at kStack. It is 0 at first.
  uint32_t* stack_number = nullptr;
};

// Reads a heap log. It holds two blocks for each stream that is running, however long the log is.
class LogReader {
 public:
  struct Stream {
    uint64_t offset;  // Of its buffer.
    BlockHeader header;
  };

  // An empty file is the log of a program that never loaded the library.
  static absl::StatusOr<LogReader> Open(Input input);

  const std::string& name() const { return input_.name(); }
  const FileHeader& header() const { return header_; }
  std::span<const Stream> streams() const { return streams_; }
  // Whether a block was handed out at `offset`, but lies beyond the file's end.
  bool HasLost(uint64_t offset) const {
    return offset < header_.end && offset + sizeof(BlockHeader) > *input_.size();
  }

  // Gives the events of these streams in time order. Each is valid during its call.
  absl::Status ForEachEvent(std::span<const Stream> streams,
                            absl::FunctionRef<void(const Event&)> visit) const;

 private:
  class Cursor;

  explicit LogReader(Input input) : input_(std::move(input)) {}
  // Returns how many bytes the file has there. The rest become zeros.
  absl::StatusOr<size_t> Read(uint64_t offset, void* bytes, size_t size) const;
  absl::Status Error(uint64_t offset, std::string_view cause) const;

  pmukit::internal::RawInput input_;
  FileHeader header_;
  std::vector<Stream> streams_;
};

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_HEAP_LOG_READER_H_
