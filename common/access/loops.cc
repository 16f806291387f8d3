#include "pmukit/common/access/loops.h"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace pmukit::internal {
namespace {

constexpr size_t kMostLoops = 2048;

// By block. Those that do not are such as the panic behind each check of an index in Rust and Go.
std::vector<bool> LeadToReturn(const FlowGraph& graph) {
  using Operation = Instruction::Operation;
  const std::span<const FlowGraph::Block> blocks = graph.blocks();
  std::vector<bool> has_successor(blocks.size());
  for (const FlowGraph::Block& block : blocks) {
    for (const uint32_t from : block.predecessors) has_successor[from] = true;
  }
  std::vector<uint32_t> open;
  for (uint32_t number = 0; number < blocks.size(); ++number) {
    const Operation last = graph.instructions()[blocks[number].last].operation;
    if (last == Operation::kReturn || (last == Operation::kJump && !has_successor[number]))
      open.push_back(number);
  }
  std::vector<bool> leads(blocks.size());
  while (!open.empty()) {
    const uint32_t number = open.back();
    open.pop_back();
    if (leads[number]) continue;
    leads[number] = true;
    open.insert(open.end(), blocks[number].predecessors.begin(), blocks[number].predecessors.end());
  }
  return leads;
}

Loop LoopAt(const FlowGraph& graph, uint32_t head, std::vector<uint32_t> open,
            const std::vector<bool>& returns) {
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
    if (returns[head] && !returns[number]) continue;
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
  const std::vector<bool> returns = LeadToReturn(graph);
  std::vector<Loop> loops;
  for (uint32_t head = 0; head < blocks.size(); ++head) {
    std::vector<uint32_t> ends;
    for (const uint32_t from : blocks[head].predecessors) {
      if (graph.Dominates(blocks[head].first, blocks[from].last)) ends.push_back(from);
    }
    if (ends.empty()) continue;
    if (loops.size() == kMostLoops) return {};
    loops.push_back(LoopAt(graph, head, std::move(ends), returns));
  }
  std::ranges::stable_sort(loops, {}, &Loop::block_count);
  return loops;
}

}  // namespace pmukit::internal
