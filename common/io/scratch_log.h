#ifndef PMUKIT_COMMON_IO_SCRATCH_LOG_H_
#define PMUKIT_COMMON_IO_SCRATCH_LOG_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/io/scratch_file.h"

namespace pmukit::internal {

// Items that are written once, and read in order. Once they are many, they go to a scratch file. If
// that cannot be written, they stay in memory.
template <typename Item>
class ScratchLog {
  static_assert(std::is_trivially_copyable_v<Item>);

 public:
  explicit ScratchLog(size_t most_bytes_held = size_t{8} << 20)
      : most_held_((most_bytes_held / sizeof(Item)) + 1) {}

  void Add(const Item& item) {
    if (held_.size() == most_held_) Spill();
    held_.push_back(item);
  }

  size_t size() const { return spilled_ + held_.size(); }

  // From the item with the number `first`. Returns false if the file could not be read.
  bool ForEach(auto visit, size_t first = 0) const {
    std::vector<Item> piece;
    for (size_t done = first; done < spilled_; done += piece.size()) {
      piece.resize(std::min(spilled_ - done, kItemsPerRead));
      const std::span bytes(reinterpret_cast<char*>(piece.data()), piece.size() * sizeof(Item));
      if (!ReadAt(scratch_->file, done * sizeof(Item), bytes, scratch_->name).ok()) return false;
      for (const Item& item : piece) visit(item);
    }
    for (const Item& item : std::span(held_).subspan(first - std::min(first, spilled_)))
      visit(item);
    return true;
  }

 private:
  static constexpr size_t kItemsPerRead = 4096;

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

#endif  // PMUKIT_COMMON_IO_SCRATCH_LOG_H_
