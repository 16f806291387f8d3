#ifndef PMUKIT_COMMON_ACCESS_CLAIMS_H_
#define PMUKIT_COMMON_ACCESS_CLAIMS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "pmukit/common/access/lead.h"
#include "pmukit/common/access/value_flow.h"
#include "pmukit/common/binary/data_info.h"
#include "pmukit/common/binary/function_info.h"

namespace pmukit::internal {

// All that a function says of what its values point to, and where it says so. Casts make several
// things true of one value.
class Claims {
 public:
  // Instructions, by their numbers. A claim holds just before each.
  struct Span {
    uint32_t first;
    uint32_t last;
  };
  // Bytes of an object.
  struct Part {
    int64_t first = INT64_MIN;
    int64_t end = INT64_MAX;
  };

  // All must outlive it.
  Claims(const FlowGraph& graph, ValueFlow& flow, const LoadedImage& image, DataInfo& info)
      : graph_(graph), flow_(flow), image_(image), info_(info) {}

  // That `term` is `pointer`. With `is_fleeting`, it says nothing of any other instruction.
  void Add(Term term, const Pointer& pointer, Span span, Part part, bool is_fleeting);
  // Likewise, in place of what the same instruction said of that root before. It returns whether
  // that changed.
  bool Replace(Term term, const std::optional<Pointer>& pointer, uint32_t instruction);

  // That the root `distance` is how far a virtual base is from `object`. A sum that has it then
  // leads to what their own sum does, and not into `object`.
  void AddDistance(uint32_t distance, uint32_t object) { distances_[distance] = object; }

  // What `term` may be at an instruction. It is valid until the next call.
  std::span<const Lead> LeadsOf(Term term, uint32_t instruction, bool is_store = false);

  // Once a function has taken too much work, there are no more leads.
  bool is_exhausted() const { return work_ > most_work_; }

 private:
  struct Claim {
    Pointer root;  // What the root itself is.
    Part part = {};
    bool is_fleeting = false;
    absl::InlinedVector<Span, 1> spans = {};
  };

  void Gather(uint32_t root, int64_t offset, uint64_t stride, int depth);
  // It returns false if the sum has no distance of a virtual base.
  bool GatherInVirtualBase(uint32_t sum, int64_t offset, uint64_t stride);
  void GatherGlobal(bool is_thread_local, int64_t address, uint64_t stride);
  std::pair<Lead::Said, uint64_t> WhereSaid(const Claim& claim, bool is_frame);
  std::vector<Claim>& ClaimsOf(uint32_t root);

  const FlowGraph& graph_;
  ValueFlow& flow_;
  const LoadedImage& image_;
  DataInfo& info_;
  std::vector<std::vector<Claim>> by_root_;
  // These give a claim's place among those of its root.
  absl::flat_hash_map<std::tuple<uint32_t, const DataType*, int64_t, int64_t, uint64_t>, size_t>
      added_;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, size_t> replaced_;
  absl::flat_hash_map<uint32_t, uint32_t> distances_;

  // Of the question in hand.
  uint32_t instruction_ = 0;
  bool is_store_ = false;
  std::vector<Lead> leads_;

  size_t work_ = 0;
  const size_t most_work_ = (1 << 20) + (4096 * graph_.instructions().size());
};

// That a variable has a pointer, or lies where one leads.
struct HeldValue {
  enum class How : uint8_t {
    kValue,           // `term` is the pointer at `offset` in the variable.
    kAddress,         // It is the variable's address, as of a class that is passed by value.
    kAddressInFrame,  // It is the place in the frame that has that address.
  };

  How how;
  uint32_t variable;
  Term term;
  Claims::Span span;
  int64_t offset = 0;
  const DataType* pointee = nullptr;
};

// The type of the variable that `home` names, which it must.
const DataType& TypeOfHome(const Home& home, const FunctionInfo& function, const FlowGraph& graph,
                           DataInfo& info);

// Adds what DWARF's variables say of the roots that are `wanted`, and reads no other's type.
std::vector<HeldValue> AddVariableClaims(const FunctionInfo& function, const FlowGraph& graph,
                                         ValueFlow& flow, const std::vector<bool>& wanted,
                                         DataInfo& info, Claims& claims);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_CLAIMS_H_
