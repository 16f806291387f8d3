#ifndef PMUKIT_COMMON_BASE_RADIX_SORT_H_
#define PMUKIT_COMMON_BASE_RADIX_SORT_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "pmukit/common/base/huge_pages.h"

namespace pmukit::internal {

// A stable sort by an address, several times faster than comparing. It takes one pass for each
// digit in which the keys differ.
template <typename T>
void RadixSort(std::span<T> items, uint64_t T::* key) {
  constexpr int kMostDigitBits = 11;
  if (std::ranges::is_sorted(items, {}, key)) return;
  uint64_t differing = 0;
  for (const T& item : items) differing |= item.*key ^ items.front().*key;
  const int bits = std::clamp<int>(std::bit_width(items.size()) - 1, 4, kMostDigitBits);
  const uint64_t mask = (uint64_t{1} << bits) - 1;
  std::vector<T> spare;
  spare.reserve(items.size());
  Prefault(spare.data(), items.size_bytes());
  spare.resize(items.size());
  std::span<T> from = items;
  std::span<T> to = spare;
  std::array<size_t, 1 << kMostDigitBits> next;
  while (differing != 0) {
    const int shift = std::countr_zero(differing);
    differing &= ~(mask << shift);
    std::fill_n(next.begin(), mask + 1, 0);
    for (const T& item : from) ++next[item.*key >> shift & mask];
    std::exclusive_scan(next.begin(), next.begin() + mask + 1, next.begin(), size_t{0});
    for (const T& item : from) to[next[item.*key >> shift & mask]++] = item;
    std::swap(from, to);
  }
  if (from.data() != items.data()) std::ranges::copy(from, items.begin());
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_RADIX_SORT_H_
