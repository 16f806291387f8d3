#ifndef PMUKIT_IBS_TASKS_MAPPINGS_H_
#define PMUKIT_IBS_TASKS_MAPPINGS_H_

#include <cstdint>
#include <memory>

#include "pmukit/ibs/profile/binary.h"

namespace pmukit::ibs::internal {

struct Mapping {
  uint64_t first;
  uint64_t last;
  uint64_t bias;  // An address, less its offset in the binary.
  const MappedBinary* binary;
  bool executable;
  uint64_t to_common = 0;  // What turns its addresses into common ones, if processes can share it.
};

// A byte that processes can share has one *common address* in all of them, wherever each maps it.
// Those lie between the user's addresses and the kernel's.
inline constexpr uint64_t kFirstCommonAddress = uint64_t{1} << 62;

// The code and data of one process at one moment. Copies share their memory, and a change costs the
// logarithm of their size, so each fork and each batch of samples can keep its own.
class Mappings {
 public:
  // It covers whatever was there. No other mappings may have had `version`, and it is not 0.
  void Add(const Mapping& mapping, uint64_t version);

  // Null if nothing is there. It is valid until the next Add.
  const Mapping* Find(uint64_t address) const;
  // The last that starts at or below the address, and the first that starts above it.
  const Mapping* FindAtOrBelow(uint64_t address) const;
  const Mapping* FindAbove(uint64_t address) const;

  bool has_shared_memory() const { return first_shared_ <= last_shared_; }
  // The address itself, if it has no common one.
  uint64_t CommonAddressOf(uint64_t address) const {
    if (address < first_shared_ || address > last_shared_) return address;
    const Mapping* const mapping = Find(address);
    return mapping != nullptr ? address + mapping->to_common : address;
  }

  // Mappings of one version are equal.
  uint64_t version() const { return version_; }

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
  uint64_t version_ = 0;
  uint64_t first_shared_ = UINT64_MAX;  // These two save most addresses a search.
  uint64_t last_shared_ = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_MAPPINGS_H_
