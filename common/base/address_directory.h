#ifndef PMUKIT_COMMON_BASE_ADDRESS_DIRECTORY_H_
#define PMUKIT_COMMON_BASE_ADDRESS_DIRECTORY_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace pmukit::internal {

// Finds an address in a long sorted list with two cache misses, where a binary search has a dozen
// mispredicted branches as well. It notes where each stretch of addresses starts in the list.
template <typename T, uint64_t T::* kStart>
class AddressDirectory {
 public:
  AddressDirectory() = default;
  // There must be fewer than 2^32 items.
  explicit AddressDirectory(std::span<const T> sorted) {
    if (sorted.empty()) return;
    lowest_ = sorted.front().*kStart;
    shift_ = std::bit_width((sorted.back().*kStart - lowest_) / (sorted.size() / 2 + 2));
    shift_ = std::min(shift_, 63);
    ends_.resize(StretchOf(sorted.back().*kStart) + 1);
    for (size_t i = 0; i < sorted.size(); ++i) ends_[StretchOf(sorted[i].*kStart)] = i + 1;
    for (size_t i = 1; i < ends_.size(); ++i) ends_[i] = std::max(ends_[i], ends_[i - 1]);
  }

  // The items of the same list that start at `address` or before.
  std::span<const T> UpTo(std::span<const T> sorted, uint64_t address) const {
    if (address < lowest_) return {};
    const uint64_t stretch = StretchOf(address);
    if (stretch >= ends_.size()) return sorted;
    const auto first = sorted.begin() + (stretch == 0 ? 0 : ends_[stretch - 1]);
    return {sorted.begin(),
            std::ranges::upper_bound(first, sorted.begin() + ends_[stretch], address, {}, kStart)};
  }

 private:
  uint64_t StretchOf(uint64_t address) const { return (address - lowest_) >> shift_; }

  uint64_t lowest_ = 0;
  int shift_ = 0;
  std::vector<uint32_t> ends_;  // By stretch.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_ADDRESS_DIRECTORY_H_
