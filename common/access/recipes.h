#ifndef PMUKIT_COMMON_ACCESS_RECIPES_H_
#define PMUKIT_COMMON_ACCESS_RECIPES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "pmukit/common/access/flow_graph.h"
#include "pmukit/common/access/loops.h"
#include "pmukit/common/access/terms.h"
#include "pmukit/common/access/value_flow.h"

namespace pmukit::internal {

// What a value is made of, as one loop sees it.
struct Recipe {
  enum class Kind : uint8_t {
    kFixed,     // It is made before the loop.
    kArgument,  // What the register `gpr` holds when the function starts.
    kLinear,    // The sum of the parts, each times its factor.
    kProduct,   // Of its two parts.
    kLoad,      // From the address that is its one part.
    kMix,       // Any other arithmetic.
    kCall,      // Its part is the first argument.
    kChoice,    // One of the parts.
    kCarried,   // What the round before left, which is one of the parts.
  };

  struct Part {
    Term term;
    int64_t factor = 1;
  };

  Kind kind = Kind::kFixed;
  std::vector<Part> parts = {};
  uint32_t instruction = 0;  // Of a load.
  Gpr gpr = kNoGpr;
  bool halves = false;
  const Loop* inner = nullptr;    // Of a kChoice that a loop inside this one carries.
  std::vector<Term> starts = {};  // What such a value, or a kCarried, is before its loop.
};

// Completes a ValueFlow, which drops what has no bearing on types: other arithmetic, and variables
// that stay in memory, such as `int i` without optimisation or `this->position`.
class Recipes {
 public:
  // Without a `loop`, it is for the whole function. All must outlive it.
  Recipes(const FlowGraph& graph, ValueFlow& flow, const std::vector<Loop>& loops,
          const Loop* loop);

  // It lives as long as this does.
  const Recipe& Of(uint32_t root);

  bool HasInstruction(uint32_t instruction) const {
    return loop_ == nullptr || loop_->Has(&graph_.BlockOf(instruction) - graph_.blocks().data());
  }

 private:
  struct Variable {
    std::vector<uint32_t> stores;
    std::optional<uint32_t> root;  // It stands for all its loads that a round before may feed.
  };

  // Whether it is plainly the same in every round.
  bool Stays(uint32_t root) const;
  Recipe Make(uint32_t root);
  Recipe OfMerge(uint32_t root);
  Recipe OfLoad(uint32_t instruction, uint32_t root);
  Recipe OfResult(uint32_t instruction);
  Term OperandOf(uint32_t instruction, const Instruction::Operand& operand);

  const FlowGraph& graph_;
  ValueFlow& flow_;
  const std::vector<Loop>& loops_;
  const Loop* const loop_;
  std::map<std::pair<uint32_t, int32_t>, Variable> variables_;  // By address.
  absl::node_hash_map<uint32_t, Recipe> recipes_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_RECIPES_H_
