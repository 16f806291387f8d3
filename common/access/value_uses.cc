#include "pmukit/common/access/value_uses.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "pmukit/common/binary/instruction.h"

namespace pmukit::internal {
namespace {

using Kind = Instruction::Operand::Kind;
using Operation = Instruction::Operation;

constexpr size_t kFarthest = 12;

uint64_t MaskOf(size_t bytes) { return bytes >= 8 ? UINT64_MAX : (uint64_t{1} << (8 * bytes)) - 1; }

uint64_t Shifted(uint64_t bits, int left) {
  return left <= -64 || left >= 64 ? 0 : left >= 0 ? bits << left : bits >> -left;
}

bool HaveOneOperand(const Instruction& a, const Instruction& b) {
  const auto key = [](const Instruction::Memory& one) {
    return std::tuple(one.base, one.index, one.scale, one.displacement, one.bytes);
  };
  return key(a.memory) == key(b.memory);
}

// The bits that a load leaves in a register, while shifts and masks drop some.
struct Loaded {
  // It returns false once the bits have been used, or are gone.
  bool Follow(const Instruction& one) {
    const bool is_target = one.target.Is(gpr);
    const int high = one.target.is_high_byte ? 8 : 0;
    const uint64_t constant = (one.source.constant & MaskOf(one.target.bytes)) << high;
    const int distance = static_cast<int>(constant & 63);
    if (is_target && one.source.kind == Kind::kConstant) {
      switch (one.operation) {
        case Operation::kShiftRight:
          return Shift(-distance, one.target.bytes);
        case Operation::kShiftLeft:
          return Shift(distance, one.target.bytes);
        case Operation::kAnd:
          bits &= constant | (high != 0 ? ~uint64_t{0xff00} : 0);
          return false;
        case Operation::kTest:
          bits &= constant;
          return false;
        default:
          return false;
      }
    }
    if (one.source.Is(gpr) && one.target.kind == Kind::kGpr &&
        (one.operation == Operation::kMove || one.operation == Operation::kExtend)) {
      if (one.source.is_high_byte) Shift(-8, 2);
      bits &= MaskOf(one.source.bytes);
      gpr = one.target.gpr;
      return true;
    }
    return ((one.read | one.written) >> gpr & 1) == 0;
  }

  bool Shift(int left, size_t bytes) {
    bits = Shifted(bits & MaskOf(bytes), left) & MaskOf(bytes);
    shift += left;
    return true;
  }

  Gpr gpr;
  uint64_t bits;
  int shift = 0;
};

// A field is written by a load, a mask that clears it, and a store.
uint64_t BitsCleared(std::span<const Instruction> load_to_store) {
  const Instruction& load = load_to_store.front();
  const uint64_t all = MaskOf(load.memory.bytes);
  Loaded loaded = {load.target.gpr, all};
  for (const Instruction& one : load_to_store.subspan(1)) {
    if (one.operation == Operation::kOr && one.target.Is(loaded.gpr) &&
        one.source.kind == Kind::kConstant) {
      return one.source.constant & all;
    }
    if (one.source.Is(loaded.gpr) && one.operation == Operation::kMove) continue;
    if (!loaded.Follow(one)) break;
  }
  return loaded.shift == 0 ? ~loaded.bits & all : 0;
}

bool IsLoad(const Instruction& one) {
  return one.memory.loads && one.target.kind == Kind::kGpr &&
         (one.operation == Operation::kMove || one.operation == Operation::kExtend);
}

// Which bits of its operand in memory an instruction is there to read or change, as the masks and
// shifts around it show, or 0 if they do not. `block` is code that runs in order.
uint64_t BitsUsed(std::span<const Instruction> block, size_t index) {
  const Instruction& own = block[index];
  const uint64_t all = MaskOf(own.memory.bytes);
  if (own.memory.bytes > 8) return 0;
  if (own.source.kind == Kind::kConstant && own.operation != Operation::kMove) {
    if (own.operation == Operation::kAnd) return ~own.source.constant & all;
    const bool is_mask = own.operation == Operation::kOr || own.operation == Operation::kXor ||
                         own.operation == Operation::kTest;
    return is_mask ? own.source.constant & all : 0;
  }
  if (own.memory.stores) {
    for (size_t i = index; i-- > index - std::min(index, kFarthest);) {
      if (IsLoad(block[i]) && HaveOneOperand(block[i], own)) {
        return BitsCleared(block.subspan(i, index - i));
      }
    }
  }
  if (!IsLoad(own)) return 0;
  const std::span<const Instruction> rest =
      block.subspan(index, std::min(kFarthest, block.size() - index));
  for (size_t i = 1; i < rest.size(); ++i) {
    if (rest[i].memory.stores && HaveOneOperand(rest[i], own)) return BitsCleared(rest.first(i));
  }
  Loaded loaded = {own.target.gpr, all};
  std::ignore = std::ranges::all_of(rest.subspan(1),
                                    [&](const Instruction& one) { return loaded.Follow(one); });
  return Shifted(loaded.bits, -loaded.shift);
}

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
