#ifndef PMUKIT_IBS_STREAM_STRETCH_H_
#define PMUKIT_IBS_STREAM_STRETCH_H_

#include <algorithm>
#include <cstdint>

namespace pmukit::ibs::internal {

// From the first to the last of some times.
struct Stretch {
  bool Has(uint64_t time) const { return first <= time && time <= last; }
  void Widen(const Stretch& other) {
    first = std::min(first, other.first);
    last = std::max(last, other.last);
  }

  uint64_t first = UINT64_MAX;
  uint64_t last = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_STRETCH_H_
