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
};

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

  // Mappings of one version are equal.
  uint64_t version() const { return version_; }

  struct Node;

 private:
  std::shared_ptr<const Node> root_;
  uint64_t version_ = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_MAPPINGS_H_
