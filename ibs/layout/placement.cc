#include "pmukit/ibs/layout/placement.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <set>
#include <utility>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

using Object = std::pair<int64_t, uint64_t>;  // A process, and where the object starts.

constexpr size_t kMany = 16;
// One object in so many may be a stray, such as a copy on the stack.
constexpr size_t kObjectsPerStray = 20;

// glibc puts 8 bytes before each block, and rounds up.
uint64_t MallocRoomFor(uint64_t size) {
  return std::max(2 * kMallocAlignment, RoundUp(size + 8, kMallocAlignment));
}

// The elements of an array or a pool lie closer than malloc's blocks, or are less aligned.
bool LieAsBlocks(const std::set<Object>& objects, uint64_t size) {
  size_t strays = 0;
  const Object* last = nullptr;
  for (const Object& one : objects) {
    const bool is_close = last != nullptr && last->first == one.first &&
                          one.second - last->second < MallocRoomFor(size);
    strays += is_close || one.second % kMallocAlignment != 0 ? 1 : 0;
    last = &one;
  }
  return strays * kObjectsPerStray <= objects.size();
}

}  // namespace

Placement::Placement(const StructShape& shape, const StructUse& use)
    : may_be_on_heap_(use.may_be_on_heap) {
  std::set<Object> objects;
  std::set<uint64_t> lines;
  uint64_t starts = 0;
  for (const ObjectAccess& access : use.accesses) {
    lines.insert(access.address / kLineBytes);
    if (!access.object) continue;
    objects.insert({access.pid, *access.object});
    starts |= *access.object;
  }
  is_seen_ = objects.size() >= kMany;
  has_many_ =
      is_seen_ || use.accesses.empty() || lines.size() >= kMany * ((shape.size / kLineBytes) + 1);
  grain_ = is_seen_ ? GrainIn(starts) : GrainIn(shape.alignment);
  is_allocated_ = grain_ > GrainIn(shape.size);
  is_from_malloc_ = may_be_on_heap_ && is_seen_ && LieAsBlocks(objects, shape.size);
  const size_t misaligned = std::ranges::count_if(
      objects, [&](const Object& one) { return GrainIn(one.second) < GrainIn(shape.alignment); });
  is_misaligned_ =
      may_be_on_heap_ && shape.alignment > kMallocAlignment && 3 * misaligned > objects.size();
}

uint64_t Placement::GrainOf(const Arrangement& arrangement) const {
  const uint64_t likely = is_allocated_ ? grain_ : std::min(grain_, GrainIn(arrangement.size));
  return std::max(likely, GrainIn(arrangement.alignment));
}

uint64_t Placement::RoomFor(uint64_t size) const {
  return is_from_malloc_ ? MallocRoomFor(size) : size;
}

uint64_t Placement::GrainIn(uint64_t number) {
  return uint64_t{1} << std::countr_zero(number | kLineBytes);
}

}  // namespace pmukit::ibs::internal
