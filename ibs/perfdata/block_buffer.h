#ifndef PMUKIT_IBS_PERFDATA_BLOCK_BUFFER_H_
#define PMUKIT_IBS_PERFDATA_BLOCK_BUFFER_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace pmukit::ibs::perfdata::internal {

// The unread bytes of a stream, in one piece. Bytes never move or change once they are read, so
// views of them stay valid for whoever keeps a copy of storage().
class BlockBuffer {
 public:
  static constexpr size_t kBlockSize = 256 << 10;  // Four records of the greatest size.

  BlockBuffer() = default;
  // For a stream that is all in memory already.
  BlockBuffer(std::string_view bytes, std::shared_ptr<const void> owner)
      : unread_(bytes), storage_(std::move(owner)) {}

  std::string_view unread() const { return unread_; }
  const std::shared_ptr<const void>& storage() const { return storage_; }
  void Consume(size_t count) { unread_.remove_prefix(count); }

  // Room for more bytes. Call this only when less than a record is unread.
  std::span<char> Space() {
    if (space_.empty()) {
      std::shared_ptr<Block> block = FreeBlock();
      std::ranges::copy(unread_, block->data());
      unread_ = {block->data(), unread_.size()};
      space_ = std::span(*block).subspan(unread_.size());
      storage_ = std::move(block);
    }
    return space_;
  }

  // Appends the first `count` bytes of Space() to the unread ones.
  void Commit(size_t count) {
    unread_ = {unread_.data(), unread_.size() + count};
    space_ = space_.subspan(count);
  }

 private:
  using Block = std::array<char, kBlockSize>;
  using Blocks = std::vector<std::unique_ptr<Block>>;

  // Reusing blocks bounds memory whichever threads read; malloc would keep a peak for each.
  std::shared_ptr<Block> FreeBlock() {
    if (free_->empty()) {
      free_->reserve(std::bit_ceil(++block_count_));  // So that giving a block back cannot fail.
      free_->push_back(std::make_unique_for_overwrite<Block>());
    }
    Block* const block = free_->back().release();
    free_->pop_back();
    return {block, [free = free_](Block* unused) { free->emplace_back(unused); }};
  }

  std::string_view unread_;
  std::span<char> space_;
  std::shared_ptr<const void> storage_;
  std::shared_ptr<Blocks> free_ = std::make_shared<Blocks>();
  size_t block_count_ = 0;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_BLOCK_BUFFER_H_
