#ifndef PMUKIT_IBS_LAYOUT_PLACEMENT_H_
#define PMUKIT_IBS_LAYOUT_PLACEMENT_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>

#include "pmukit/ibs/layout/packing.h"
#include "pmukit/ibs/layout/struct_model.h"

namespace pmukit::ibs::internal {

// Where in a cache line a struct's objects start. Just where differs from run to run, so they are
// taken to start at any multiple of some power of two, which is their grain.
class Placement {
 public:
  Placement(const StructShape& shape, const StructUse& use) {
    std::set<std::pair<int32_t, uint64_t>> objects;
    std::set<uint64_t> lines;
    uint64_t starts = 0;
    for (const ObjectAccess& access : use.accesses) {
      lines.insert(access.address / kCacheLine);
      if (!access.object) continue;
      objects.insert({access.pid, *access.object});
      starts |= *access.object;
    }
    is_seen_ = objects.size() >= kMany;
    has_many_ =
        is_seen_ || use.accesses.empty() || lines.size() >= kMany * ((shape.size / kCacheLine) + 1);
    grain_ = is_seen_ ? GrainIn(starts) : GrainIn(shape.alignment);
    is_allocated_ = grain_ > GrainIn(shape.size);
  }

  // Whether the addresses tell the grain.
  bool is_seen() const { return is_seen_; }
  // Or else the size of an object hardly matters.
  bool has_many_objects() const { return has_many_; }

  uint64_t GrainOf(const Arrangement& arrangement) const {
    const uint64_t likely = is_allocated_ ? grain_ : std::min(grain_, GrainIn(arrangement.size));
    return std::max(likely, GrainIn(arrangement.alignment));
  }

  // The largest power of two, up to a cache line, that divides `number`.
  static uint64_t GrainIn(uint64_t number) {
    return uint64_t{1} << std::countr_zero(number | kCacheLine);
  }

 private:
  static constexpr size_t kMany = 16;

  bool is_seen_;
  bool has_many_;
  uint64_t grain_;
  bool is_allocated_;  // One by one, since those of an array would not keep the grain.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_PLACEMENT_H_
