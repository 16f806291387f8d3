#ifndef PMUKIT_COMMON_BASE_BLOCK_LIST_H_
#define PMUKIT_COMMON_BASE_BLOCK_LIST_H_

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace pmukit::internal {

// Values that never move as more are added. A vector would touch twice the memory as it grows, and
// std::deque's blocks are so small that an index takes a division and a further cache miss.
template <typename T>
class BlockList {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  T& emplace_back(auto&&... arguments) {
    if (size_ % kBlock == 0) blocks_.emplace_back(std::allocator<T>().allocate(kBlock));
    return *new (&(*this)[size_++]) T(std::forward<decltype(arguments)>(arguments)...);
  }

  T& operator[](size_t i) const { return blocks_[i / kBlock].get()[i % kBlock]; }
  size_t size() const { return size_; }

 private:
  static constexpr size_t kBlock = 256;

  struct Free {
    void operator()(T* block) const { std::allocator<T>().deallocate(block, kBlock); }
  };

  std::vector<std::unique_ptr<T, Free>> blocks_;
  size_t size_ = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_BLOCK_LIST_H_
