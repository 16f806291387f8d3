#ifndef PMUKIT_COMMON_IO_SCRATCH_FILE_H_
#define PMUKIT_COMMON_IO_SCRATCH_FILE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::internal {

// A file in $TMPDIR that is in no folder, and so goes when it is closed.
struct ScratchFile {
  // Frees the disk behind bytes that are no longer needed, if the file system can.
  void Release(uint64_t offset, uint64_t size) const;

  Descriptor file;
  std::string name;  // For messages. It says what the file is for, and how to move it.
};

absl::StatusOr<ScratchFile> CreateScratchFile(std::string_view purpose);

// Fills `buffer` from `offset` of any file. It is an error if the file ends before that.
absl::Status ReadAt(const Descriptor& file, uint64_t offset, std::span<char> buffer,
                    std::string_view name);

// Before a scratch file is used. With SIZE_MAX, none ever is.
inline constexpr size_t kUsualBytesHeld = size_t{8} << 20;

// Items that are written once, and read back. Once they are many, they go to a scratch file. If
// that cannot be written, they stay in memory.
template <typename Item>
class ScratchLog {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  explicit ScratchLog(size_t most_bytes_held = kUsualBytesHeld)
      : most_held_((most_bytes_held / sizeof(Item)) + 1) {
    held_.reserve(std::min(most_held_, (kUsualBytesHeld / sizeof(Item)) + 1));
  }

  void Add(const Item& item) {
    if (held_.size() == most_held_) Spill();
    held_.push_back(item);
  }

  size_t size() const { return spilled_ + held_.size(); }

  // Fills `items` from the one with the number `first`. The file stands in for memory, so a failure
  // to read it back is a bad_alloc.
  void Read(size_t first, std::span<Item> items) const {
    const size_t in_file = std::min(items.size(), spilled_ - std::min(first, spilled_));
    const std::span bytes(reinterpret_cast<char*>(items.data()), in_file * sizeof(Item));
    if (in_file > 0 && !ReadAt(scratch_->file, first * sizeof(Item), bytes, scratch_->name).ok()) {
      throw std::bad_alloc();
    }
    for (size_t i = in_file; i < items.size(); ++i) items[i] = held_[first + i - spilled_];
  }

  // The items with the numbers from `first` up to `end`.
  void ForEach(size_t first, size_t end, auto visit) const {
    for (std::vector<Item> piece; first < end; first += piece.size()) {
      piece.resize(std::min(end - first, kItemsPerRead));
      Read(first, piece);
      for (const Item& item : piece) visit(item);
    }
  }

 private:
  static constexpr size_t kItemsPerRead = 1024;

  // After a failure, `held_` grows past its limit, so this is not tried again.
  void Spill() {
    if (spilled_ == 0) scratch_ = CreateScratchFile("a log");
    const std::string_view bytes(reinterpret_cast<const char*>(held_.data()),
                                 held_.size() * sizeof(Item));
    if (!scratch_.ok() || !scratch_->file.WriteAll(bytes, scratch_->name).ok()) return;
    spilled_ += held_.size();
    held_.clear();
  }

  const size_t most_held_;
  std::vector<Item> held_;
  size_t spilled_ = 0;
  absl::StatusOr<ScratchFile> scratch_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_SCRATCH_FILE_H_
