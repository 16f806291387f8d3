#include "pmukit/common/access/value_uses.h"

#include <bit>

#include "pmukit/common/access/bit_use.h"

namespace pmukit::internal {
namespace {

using As = Use::As;
using Operation = Instruction::Operation;

bool IsIntegerArithmetic(const Instruction& one) {
  return one.operation == Operation::kMultiply || one.operation == Operation::kOtherArithmetic ||
         one.operation == Operation::kShiftLeft;
}

}  // namespace

ValueUses::ValueUses(const FlowGraph& graph, ValueFlow& flow)
    : graph_(graph),
      flow_(flow),
      in_addresses_(flow.terms().size()),
      used_as_(flow.terms().size()) {
  for (uint32_t i = 0; i < graph.instructions().size(); ++i) {
    const Instruction& one = graph.instructions()[i];
    const ValueFlow::Values& values = flow.At(i);
    if (one.memory.is_accessed()) {
      MarkInAddress(values.address.root);
      Mark(values.address.root, As::kPointer);
    }
    const bool is_call = one.operation == Operation::kCall || one.operation == Operation::kJump;
    if (!is_call && !IsIntegerArithmetic(one)) continue;
    const As as = is_call ? As::kCode : As::kInteger;
    Mark(values.moved.root, as);
    for (const Instruction::Operand& operand : {one.target, one.source}) {
      if (operand.bytes == 8 && (one.read >> operand.gpr & 1) != 0) {
        Mark(values.registers[operand.gpr].root, as);
      }
    }
  }
}

void ValueUses::MarkInAddress(uint32_t first) {
  for (std::vector<uint32_t> roots = {first}; !roots.empty();) {
    const uint32_t number = roots.back();
    roots.pop_back();
    if (number < Term::kFrame || in_addresses_[number]) continue;
    in_addresses_[number] = true;
    const Root& root = flow_.terms()[number];
    if (root.kind == Root::Kind::kSum) roots.insert(roots.end(), {root.a, root.b});
    for (const ValueFlow::Input& input : flow_.InputsOf(number)) roots.push_back(input.term.root);
  }
}

void ValueUses::Mark(uint32_t first, As first_as) {
  for (std::vector<std::pair<uint32_t, As>> roots = {{first, first_as}}; !roots.empty();) {
    const auto [number, as] = roots.back();
    roots.pop_back();
    const unsigned bit = 1U << static_cast<int>(as);
    if (number < Term::kFrame || (used_as_[number] & bit) != 0) continue;
    used_as_[number] |= bit;
    const Root& root = flow_.terms()[number];
    if (root.kind == Root::Kind::kProduct && root.factor() > 1) {
      roots.emplace_back(root.a, As::kInteger);
    }
    // Of a sum of two plain values, either may be the pointer.
    for (const auto& [pointer, index] : {std::pair(root.a, root.b), std::pair(root.b, root.a)}) {
      if (root.kind == Root::Kind::kSum && as == As::kPointer &&
          flow_.terms()[index].kind == Root::Kind::kProduct) {
        roots.insert(roots.end(), {{pointer, as}, {index, As::kInteger}});
      }
    }
    for (const ValueFlow::Input& input : flow_.InputsOf(number)) {
      roots.emplace_back(input.term.root, as);
    }
  }
}

Use ValueUses::UseAt(uint32_t instruction) const {
  const Instruction::Memory& memory = graph_.instructions()[instruction].memory;
  const FlowGraph::Block& block = graph_.BlockOf(instruction);
  const uint8_t ways = used_as_[flow_.At(instruction).moved.root];
  return {memory.bytes,
          memory.is_float             ? As::kFloat
          : std::has_single_bit(ways) ? static_cast<As>(std::countr_zero(ways))
                                      : As::kUnknown,
          BitsUsed(graph_.instructions().subspan(block.first, block.last - block.first + 1),
                   instruction - block.first)};
}

}  // namespace pmukit::internal
