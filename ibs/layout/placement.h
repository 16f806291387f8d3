#ifndef PMUKIT_IBS_LAYOUT_PLACEMENT_H_
#define PMUKIT_IBS_LAYOUT_PLACEMENT_H_

#include <cstdint>

#include "pmukit/ibs/layout/packing.h"
#include "pmukit/ibs/layout/struct_model.h"

namespace pmukit::ibs::internal {

inline constexpr uint64_t kMallocAlignment = 16;

// Where in a cache line a struct's objects start. Just where differs from run to run, so they are
// taken to start at any multiple of some power of two, which is their grain.
class Placement {
 public:
  Placement(const StructShape& shape, const StructUse& use);

  // Whether the addresses tell the grain.
  bool is_seen() const { return is_seen_; }
  // Or else the size of an object hardly matters.
  bool has_many_objects() const { return has_many_; }
  bool may_be_on_heap() const { return may_be_on_heap_; }
  // Whether each object seems to be a block of malloc's.
  bool is_from_malloc() const { return is_from_malloc_; }
  // Whether many objects on the heap lack the alignment that their type declares.
  bool is_misaligned() const { return is_misaligned_; }

  uint64_t GrainOf(const Arrangement& arrangement) const;
  // The memory that an object of this size takes up.
  uint64_t RoomFor(uint64_t size) const;

  // The largest power of two, up to a cache line, that divides `number`.
  static uint64_t GrainIn(uint64_t number);

 private:
  bool is_seen_;
  bool has_many_;
  bool may_be_on_heap_;
  bool is_from_malloc_;
  bool is_misaligned_;
  uint64_t grain_;
  bool is_allocated_;  // One by one, since those of an array would not keep the grain.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_PLACEMENT_H_
