#ifndef PMUKIT_COMMON_ACCESS_NEIGHBOURS_H_
#define PMUKIT_COMMON_ACCESS_NEIGHBOURS_H_

#include <cstdint>

#include "absl/container/flat_hash_set.h"
#include "pmukit/common/access/lead.h"
#include "pmukit/common/binary/data_info.h"

namespace pmukit::internal {

// What lies beside the structs that one function points to. `p[1].first` and `*(long*)(p + 1)` are
// the same instruction, so only other signs tell an array's next element from a header's payload.
class NeighbourJudge {
 public:
  // `info` must outlive it.
  explicit NeighbourJudge(DataInfo& info) : info_(info) {}

  // Takes note of an access of the function.
  void Observe(const Lead& lead, uint16_t bytes);

  // Whether an access of `bytes` at a place outside a struct is in another of its type.
  bool IsInNeighbour(const Pointer& place, uint16_t bytes) const;

 private:
  DataInfo& info_;
  // These are fingerprints of types.
  absl::flat_hash_set<uint64_t> indexed_;  // The function goes from one object to another.
  absl::flat_hash_set<uint64_t> headers_;  // What follows one does not fit its members.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_NEIGHBOURS_H_
