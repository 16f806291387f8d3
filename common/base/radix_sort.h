#ifndef PMUKIT_COMMON_BASE_RADIX_SORT_H_
#define PMUKIT_COMMON_BASE_RADIX_SORT_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace pmukit::internal {

// A stable sort by an address, several times faster than comparing. It takes one pass for each
// byte in which the keys differ.
template <typename T>
void RadixSort(std::span<T> items, uint64_t T::* key) {
  if (std::ranges::is_sorted(items, {}, key)) return;
  uint64_t differing = 0;
  for (const T& item : items) differing |= item.*key ^ items.front().*key;
  std::vector<T> spare(items.size());
  std::span<T> from = items;
  std::span<T> to = spare;
  for (int shift = 0; shift < 64; shift += 8) {
    if ((differing >> shift & 0xff) == 0) continue;
    std::array<size_t, 256> next = {};
    for (const T& item : from) ++next[item.*key >> shift & 0xff];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), size_t{0});
    for (const T& item : from) to[next[item.*key >> shift & 0xff]++] = item;
    std::swap(from, to);
  }
  if (from.data() != items.data()) std::ranges::copy(from, items.begin());
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_RADIX_SORT_H_
