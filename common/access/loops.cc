#include "pmukit/common/access/loops.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace pmukit::internal {
namespace {

constexpr size_t kMostLoops = 2048;

Loop LoopAt(const FlowGraph& graph, uint32_t head, std::vector<uint32_t> open) {
  const std::span<const FlowGraph::Block> blocks = graph.blocks();
  Loop loop = {head, std::vector<bool>(blocks.size()), 1};
  loop.blocks[head] = true;
  while (!open.empty()) {
    const uint32_t number = open.back();
    open.pop_back();
    if (loop.Has(number)) continue;
    loop.blocks[number] = true;
    ++loop.block_count;
    open.insert(open.end(), blocks[number].predecessors.begin(), blocks[number].predecessors.end());
  }
  uint32_t last = head;
  for (uint32_t number = 0; number < blocks.size(); ++number) {
    for (const uint32_t from : blocks[number].predecessors) {
      if (loop.Has(number) || !loop.Has(from)) continue;
      ++loop.exits;
      if (blocks[from].rank > blocks[last].rank) last = from;
    }
  }
  loop.last_test = blocks[last].last;
  return loop;
}

}  // namespace

std::vector<Loop> FindLoops(const FlowGraph& graph) {
  const std::span<const FlowGraph::Block> blocks = graph.blocks();
  std::vector<Loop> loops;
  for (uint32_t head = 0; head < blocks.size(); ++head) {
    std::vector<uint32_t> ends;
    for (const uint32_t from : blocks[head].predecessors) {
      if (graph.Dominates(blocks[head].first, blocks[from].last)) ends.push_back(from);
    }
    if (ends.empty()) continue;
    if (loops.size() == kMostLoops) return {};
    loops.push_back(LoopAt(graph, head, std::move(ends)));
  }
  std::ranges::stable_sort(loops, {}, &Loop::block_count);
  return loops;
}

}  // namespace pmukit::internal
