#ifndef PMUKIT_COMMON_ACCESS_POINTER_HOLDERS_H_
#define PMUKIT_COMMON_ACCESS_POINTER_HOLDERS_H_

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_map.h"
#include "pmukit/common/access/value_flow.h"
#include "pmukit/common/access/value_uses.h"
#include "pmukit/common/binary/data_info.h"

namespace pmukit::internal {

// Where a function puts its pointers, and whence it takes them again. It follows them where
// ValueFlow does not: through the frame across calls, and through the library's accessors, which
// unoptimised code calls for `v[i]` or `*it`.
class PointerHolders {
 public:
  // All must outlive it. It adds to `uses` the roots that lead to those in addresses.
  PointerHolders(const FlowGraph& graph, ValueFlow& flow, DataInfo& info, ValueUses& uses);

  // The instructions that load or store a root, each after those that lead to it.
  std::span<const uint32_t> MovesOf(uint32_t root) const;
  // Null unless the root is the result of a wrapper's accessor.
  const DataInfo::Method* AccessorOf(uint32_t root) const;
  // The values that a root may be. There are none if it may be others too.
  std::vector<ValueFlow::Input> InputsOf(uint32_t root) const;

 private:
  // Eight bytes of the frame.
  struct Slot {
    std::vector<ValueFlow::Input> stored = {};
    std::vector<uint32_t> passed_to = {};  // The calls that get its address.
    bool has_unknown_value = false;
    bool is_pointed_to = false;  // From memory.
  };

  void Read(uint32_t instruction);
  const DataInfo::Method& CalleeOf(uint32_t call) const;
  bool KeepsViews(uint32_t call) const;

  const FlowGraph& graph_;
  ValueFlow& flow_;
  DataInfo& info_;
  absl::flat_hash_map<uint32_t, absl::InlinedVector<uint32_t, 2>> moves_;
  absl::flat_hash_map<std::pair<uint32_t, int32_t>, Slot> slots_;
  mutable absl::node_hash_map<int64_t, DataInfo::Method> callees_;  // By address.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_POINTER_HOLDERS_H_
