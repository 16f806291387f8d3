#ifndef PMUKIT_COMMON_ACCESS_FLOW_GRAPH_H_
#define PMUKIT_COMMON_ACCESS_FLOW_GRAPH_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "pmukit/common/binary/function_info.h"
#include "pmukit/common/binary/instruction.h"
#include "pmukit/common/binary/loaded_image.h"

namespace pmukit::internal {

// A function's instructions, but for padding, and the ways from one to another. Instructions and
// blocks are numbered in the order of their addresses.
class FlowGraph {
 public:
  static constexpr size_t kMostInstructions = 1 << 17;

  // Instructions that always run one after the other.
  struct Block {
    uint32_t first = 0;
    uint32_t last = 0;
    // A block that no known way leads to, such as one that catches an exception, has none. Nor is
    // it one of the blocks that it leads back to.
    absl::InlinedVector<uint32_t, 2> predecessors = {};
    uint32_t rank = 0;  // In `order`.
    // The blocks that it dominates have their `dominated_from` in this range.
    uint32_t dominated_from = 0;
    uint32_t dominated_to = 0;
  };

  // The function starts with the first range. It is empty if that is past the limit, or is no code.
  FlowGraph(const LoadedImage& image, std::span<const CodeRange> ranges);

  std::span<const Instruction> instructions() const { return instructions_; }
  std::span<const Block> blocks() const { return blocks_; }
  // The entry comes first, and each block after its predecessors, but for those that close a loop.
  std::span<const uint32_t> order() const { return order_; }

  // The first instruction at or after the address.
  uint32_t IndexAt(uint64_t address) const;
  const Block& BlockOf(uint32_t instruction) const { return blocks_[block_of_[instruction]]; }
  // Whether every way to the second instruction has the first on it.
  bool Dominates(uint32_t first, uint32_t second) const {
    const Block& a = BlockOf(first);
    const Block& b = BlockOf(second);
    return &a == &b ? first <= second
                    : a.dominated_from <= b.dominated_from && b.dominated_from < a.dominated_to;
  }

 private:
  using Successors = std::vector<absl::InlinedVector<uint32_t, 2>>;

  bool Decode(const LoadedImage& image, std::span<const CodeRange> ranges);
  Successors Link(const LoadedImage& image, uint32_t entry);
  void Order(const Successors& successors, uint32_t entry);
  bool FindDominators();

  std::vector<CodeRange> ranges_;  // By address.
  std::vector<Instruction> instructions_;
  std::vector<Block> blocks_;
  std::vector<uint32_t> block_of_;
  std::vector<uint32_t> order_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_FLOW_GRAPH_H_
