#ifndef PMUKIT_COMMON_ACCESS_VALUE_FLOW_H_
#define PMUKIT_COMMON_ACCESS_VALUE_FLOW_H_

#include <array>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/access/calling_convention.h"
#include "pmukit/common/access/flow_graph.h"
#include "pmukit/common/access/terms.h"

namespace pmukit::internal {

// Follows values forwards through a function's registers and the slots of its frame, and gives each
// a term. It knows nothing of types.
class ValueFlow {
 public:
  // What one instruction finds.
  struct Values {
    std::array<Term, kGprCount> registers;
    Term address;  // Of its operand in memory.
    Term moved;    // What it loads from there, or else stores there, if that is eight bytes.
  };
  // One of the values that a kMerge or kChoice may be, and the last instruction on its way there.
  struct Input {
    Term term;
    uint32_t from;
  };
  // All of a root's values are `rest` plus a multiple of `step`.
  struct Multiples {
    uint64_t step = 1;
    int64_t rest = 0;
  };

  // Both must outlive it.
  ValueFlow(const FlowGraph& graph, const LoadedImage& image);

  const Values& At(uint32_t instruction) const { return values_[instruction]; }
  Terms& terms() { return terms_; }
  bool IsFrame(uint32_t root) const { return terms_[root].kind == Root::Kind::kFrame; }
  const CallingConvention& ConventionOf(uint32_t call) const {
    return ConventionOfCall(image_, graph_.instructions()[call]);
  }
  // None for any other kind of root.
  std::vector<Input> InputsOf(uint32_t number) const;
  Multiples MultiplesOf(uint32_t root) { return MultiplesOf(root, 0); }

 private:
  using State = std::vector<Term>;  // The registers, and then the slots so far.

  State StateBefore(uint32_t number);
  bool FindNewLoopValues();
  void Run(uint32_t instruction, State& state);
  Term ResultOf(uint32_t instruction, State& state);
  void Call(uint32_t instruction, State& state);
  Term Constant(int64_t value) const;
  Term AddressOf(const Instruction::Memory& memory, const State& state);
  Term Load(uint32_t instruction, Term address, State& state);
  void Store(Term address, Term value, State& state);
  void Forget(Term address, int64_t bytes, State& state) const;
  Multiples MultiplesOf(uint32_t number, int depth);

  const FlowGraph& graph_;
  const LoadedImage& image_;
  const size_t most_slots_;
  Terms terms_;
  std::vector<Values> values_;
  absl::flat_hash_map<std::pair<uint32_t, int32_t>, uint32_t> slots_;  // From their addresses.
  // By block.
  std::vector<State> starts_;  // Only of those that start a loop.
  std::vector<State> ends_;
  std::vector<std::vector<uint32_t>> changed_in_loop_;

  absl::flat_hash_map<uint32_t, Multiples> multiples_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_VALUE_FLOW_H_
