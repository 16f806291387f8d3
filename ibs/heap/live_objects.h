#ifndef PMUKIT_IBS_HEAP_LIVE_OBJECTS_H_
#define PMUKIT_IBS_HEAP_LIVE_OBJECTS_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/btree_map.h"

namespace pmukit::ibs::internal::heap {

// The objects of one process at one moment. It keeps only those at which it will be asked to look,
// so it never holds more than it has addresses.
class LiveObjects {
 public:
  struct Object {
    uint64_t end;
    uint32_t site;
    bool is_mapping;  // Which `free` does not end.
  };

  LiveObjects() = default;
  explicit LiveObjects(std::vector<uint64_t> addresses);

  const std::vector<uint64_t>& addresses() const { return addresses_; }
  size_t size() const { return objects_.size(); }
  // Null if there is none.
  const Object* At(uint64_t address) const;

  // It covers whatever was there.
  void Add(uint64_t start, const Object& object);
  void Free(uint64_t start);
  // What lies on either side stays.
  void Remove(uint64_t start, uint64_t end);
  void Clear() { objects_.clear(); }
  // As a fork does.
  void Inherit(const LiveObjects& parent);

 private:
  bool HasAddressIn(uint64_t start, uint64_t end) const;

  std::vector<uint64_t> addresses_;  // Sorted.
  absl::btree_map<uint64_t, Object> objects_;
};

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_HEAP_LIVE_OBJECTS_H_
