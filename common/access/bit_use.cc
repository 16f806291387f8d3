#include "pmukit/common/access/bit_use.h"

#include <algorithm>
#include <tuple>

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

}  // namespace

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

}  // namespace pmukit::internal
