#ifndef PMUKIT_COMMON_ACCESS_FUNCTION_FLOW_H_
#define PMUKIT_COMMON_ACCESS_FUNCTION_FLOW_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "pmukit/common/access/flow_graph.h"
#include "pmukit/common/access/loops.h"
#include "pmukit/common/access/recipes.h"
#include "pmukit/common/access/routine_calls.h"
#include "pmukit/common/access/value_flow.h"
#include "pmukit/common/binary/loaded_image.h"

namespace pmukit::internal {

// One function's values and loops. It is for one thread at a time.
class FunctionFlow {
 public:
  // `image` must outlive it. An instruction's address, less `bias`, is its offset in the file.
  FunctionFlow(std::shared_ptr<const FlowGraph> graph, const LoadedImage& image, uint64_t bias)
      : graph_(std::move(graph)), image_(image), loops_(FindLoops(*graph_)), bias_(bias) {}

  const FlowGraph& graph() const { return *graph_; }
  ValueFlow& values() { return values_ ? *values_ : values_.emplace(*graph_, image_); }
  std::optional<RoutineCall> RoutineCallAt(uint32_t instruction) {
    return internal::RoutineCallAt(*graph_, instruction, image_, values());
  }
  const std::vector<Loop>& loops() const { return loops_; }
  uint64_t OffsetOf(uint32_t instruction) const {
    return graph_->instructions()[instruction].address - bias_;
  }
  bool IsIn(uint32_t instruction, const Loop& loop) const {
    return loop.Has(&graph_->BlockOf(instruction) - graph_->blocks().data());
  }

  // It bounds the work on a function whose loops are tangled.
  bool TakeStep() { return ++steps_ < kMostSteps; }

  // `loop` is null for the whole function.
  Recipes& RecipesIn(const Loop* loop) {
    return recipes_.try_emplace(loop, *graph_, values(), loops_, loop).first->second;
  }

 private:
  static constexpr uint64_t kMostSteps = 1 << 19;

  const std::shared_ptr<const FlowGraph> graph_;
  const LoadedImage& image_;
  std::optional<ValueFlow> values_;
  const std::vector<Loop> loops_;
  const uint64_t bias_;
  std::map<const Loop*, Recipes> recipes_;
  uint64_t steps_ = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_FUNCTION_FLOW_H_
