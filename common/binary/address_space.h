#ifndef PMUKIT_COMMON_BINARY_ADDRESS_SPACE_H_
#define PMUKIT_COMMON_BINARY_ADDRESS_SPACE_H_

#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <utility>

namespace pmukit::internal {

// Ranges of addresses. A new one covers whatever was there.
template <typename Value>
class AddressSpace {
 public:
  void Map(uint64_t start, uint64_t size, const Value& value) {
    if (size == 0) return;
    const uint64_t last = size - 1 > ~start ? UINT64_MAX : start + (size - 1);
    auto range = ranges_.lower_bound(start);
    if (range != ranges_.end() && range->second.first < start) {
      ranges_.emplace(start - 1, range->second);
    }
    while (range != ranges_.end() && range->first <= last) range = ranges_.erase(range);
    if (range != ranges_.end() && range->second.first <= last) range->second.first = last + 1;
    ranges_.emplace(last, std::pair(start, value));
  }

  // Null if nothing is there.
  const Value* Find(uint64_t address) const {
    const auto range = ranges_.lower_bound(address);
    return range != ranges_.end() && range->second.first <= address ? &range->second.second
                                                                    : nullptr;
  }

  bool HasAnyOf(uint64_t first, uint64_t last) const {
    const auto range = ranges_.lower_bound(first);
    return range != ranges_.end() && range->second.first <= last;
  }

  bool empty() const { return ranges_.empty(); }

 private:
  std::map<uint64_t, std::pair<uint64_t, Value>>
      ranges_;  // By last address: the first, and the value.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_ADDRESS_SPACE_H_
