#include "pmukit/common/access/find_waiter.h"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "pmukit/common/binary/instruction.h"

namespace pmukit::internal {
namespace {

using Kind = Instruction::Operand::Kind;
using Operation = Instruction::Operation;
using Space = Instruction::Memory::Space;
using Width = AddressFormula::Width;

constexpr size_t kFarthestLookBack = 16;
constexpr size_t kMostParts = 4;

bool Changes(const Instruction& one, Gpr gpr) {
  return (one.written >> gpr & 1) != 0 || one.operation == Operation::kCall;
}

bool IsGpr(const Instruction::Operand& operand, uint8_t bytes) {
  return operand.kind == Kind::kGpr && operand.bytes == bytes;
}

// Works an address out from the registers as they are after some instructions of one block. Where
// one has been overwritten, it takes a copy, or goes back to what that was computed from.
class AddressSolver {
 public:
  // The sample is at `sampled`, after all of `code`.
  AddressSolver(std::span<const Instruction> code, uint64_t sampled)
      : code_(code), sampled_(sampled) {}

  // `memory` belongs to instruction `at`, which may be the sampled one.
  std::optional<AddressFormula> Solve(const Instruction::Memory& memory, size_t at) && {
    return AddAddress(memory, at, 1) ? std::optional(std::move(formula_)) : std::nullopt;
  }

 private:
  bool AddAddress(const Instruction::Memory& memory, size_t at, uint64_t factor) {
    formula_.constant += factor * memory.displacement;
    if (memory.space == Space::kImage) {
      formula_.constant -= factor * sampled_;
      return AddPart(AddressFormula::kInstructionPointer, Width::kWhole, factor);
    }
    return memory.space == Space::kPlain &&
           (memory.base == kNoGpr || AddRegister(memory.base, at, factor)) &&
           (memory.scale == 0 ||
            (memory.index != kNoGpr && AddRegister(memory.index, at, factor * memory.scale)));
  }

  bool AddPart(uint8_t gpr, Width width, uint64_t factor) {
    formula_.parts.push_back({gpr, width, factor});
    return formula_.parts.size() <= kMostParts;
  }

  bool Lasts(Gpr gpr, size_t from) const {
    return std::ranges::none_of(code_.subspan(from),
                                [gpr](const Instruction& one) { return Changes(one, gpr); });
  }

  // What the register held before instruction `at`.
  bool AddRegister(Gpr gpr, size_t at, uint64_t factor, Width width = Width::kWhole) {
    if (Lasts(gpr, at)) return AddPart(gpr, width, factor);
    while (at-- > 0) {
      const Instruction& one = code_[at];
      if (Changes(one, gpr)) {
        return width == Width::kWhole && one.target.Is(gpr) && AddResult(at, factor);
      }
      if (one.operation == Operation::kMove && one.source.Is(gpr) && IsGpr(one.target, 8) &&
          Lasts(one.target.gpr, at + 1)) {
        return AddPart(one.target.gpr, width, factor);
      }
    }
    return false;
  }

  bool AddOperand(const Instruction::Operand& operand, size_t at, uint64_t factor) {
    if (operand.kind != Kind::kConstant) {
      return IsGpr(operand, 8) && AddRegister(operand.gpr, at, factor);
    }
    formula_.constant += factor * operand.constant;
    return true;
  }

  bool AddResult(size_t at, uint64_t factor) {
    const Instruction& one = code_[at];
    if (IsGpr(one.source, 4) &&
        one.operation == (one.target.bytes == 8 ? Operation::kExtend : Operation::kMove)) {
      return AddRegister(one.source.gpr, at, factor,
                         one.target.bytes == 8 ? Width::kSignedLowHalf : Width::kLowHalf);
    }
    if (one.target.bytes != 8) return false;
    switch (one.operation) {
      case Operation::kMove:
        return AddOperand(one.source, at, factor);
      case Operation::kLoadAddress:
        return AddAddress(one.memory, at, factor);
      case Operation::kAdd:
        return AddOperand(one.target, at, factor) && AddOperand(one.source, at, factor);
      case Operation::kSubtract:
        return AddOperand(one.target, at, factor) && AddOperand(one.source, at, -factor);
      case Operation::kMultiply:
        return AddOperand(one.source, at, factor * int64_t{one.factor});
      case Operation::kShiftLeft:
        return one.source.kind == Kind::kConstant &&
               AddOperand(one.target, at, factor << (one.source.constant & 63));
      default:
        return false;
    }
  }

  const std::span<const Instruction> code_;
  const uint64_t sampled_;
  AddressFormula formula_;
};

// A comparison of integers in memory, which the processor joins with a conditional jump after it.
bool Fuses(const Instruction& one) {
  return one.memory.loads && !one.memory.stores && one.written == 0 &&
         one.target.kind != Kind::kOther && one.source.kind != Kind::kOther;
}

bool Gathers(const Instruction::Memory& memory) {
  return memory.is_accessed() && memory.scale != 0 && memory.index == kNoGpr;
}

bool MovesStack(const Instruction& one) {
  return one.operation != Operation::kReturn && (one.uses_stack || Changes(one, kRsp));
}

// An instruction that may have been the last before a sample.
struct Candidate {
  uint32_t index;
  bool is_followed_by_padding;
};

class Finder {
 public:
  Finder(const FlowGraph& graph, uint64_t address)
      : graph_(graph), code_(graph.instructions()), address_(address) {}

  Waiter Find() const {
    const uint32_t next = graph_.IndexAt(address_);
    if (next == code_.size()) return {};
    if (code_[next].address != address_) {
      if (next == 0 || code_[next - 1].end() > address_) return {};
      return code_[next - 1].operation <= Operation::kBranch ? Of(Before(next - 1)) : kNoAccess;
    }
    // An interrupt need not wait for all of its rounds, or all of its elements.
    if (code_[next].memory.repeats || Gathers(code_[next].memory)) return Describe(next, next);
    const FlowGraph::Block& block = graph_.BlockOf(next);
    if (next != block.first) return Of(Before(next - 1));
    if (block.rank == 0 || block.predecessors.empty()) return {};
    return AtStartOf(block);
  }

 private:
  static inline const Waiter kNoAccess = {Waiter::Kind::kNoAccess};

  Candidate Before(uint32_t last) const {
    const Instruction& one = code_[last];
    if (one.operation < Operation::kBranch) return {last, one.end() != address_};
    const bool is_fused = one.operation == Operation::kBranch &&
                          last != graph_.BlockOf(last).first && Fuses(code_[last - 1]);
    return {is_fused ? last - 1 : last, false};
  }

  bool MayAccess(Candidate candidate) const {
    const Instruction& one = code_[candidate.index];
    return !candidate.is_followed_by_padding && (one.memory.is_accessed() || one.uses_stack);
  }

  // Of several ways, only the one round a loop can be taken for granted.
  Waiter AtStartOf(const FlowGraph::Block& block) const {
    std::vector<Candidate> accessing;
    size_t ways_round = 0;
    for (const uint32_t number : block.predecessors) {
      const FlowGraph::Block& from = graph_.blocks()[number];
      const Candidate candidate = Before(from.last);
      const bool is_table = code_[from.last].length == 0;
      if (block.predecessors.size() == 1) return is_table ? kNoAccess : Of(candidate);
      ways_round += graph_.Dominates(block.first, from.last) ? 1 : 0;
      if (MayAccess(candidate)) accessing.push_back(candidate);
    }
    if (accessing.empty()) return kNoAccess;
    std::erase_if(accessing,
                  [&](Candidate one) { return !graph_.Dominates(block.first, one.index); });
    return ways_round == 1 && accessing.size() == 1 ? Of(accessing.front()) : Waiter();
  }

  Waiter Of(Candidate candidate) const {
    if (candidate.is_followed_by_padding) return kNoAccess;
    // The last instruction was the callee's.
    if (code_[candidate.index].operation == Operation::kCall) return {};
    return Describe(candidate.index, candidate.index + 1);
  }

  // In a block that is a loop by itself, with nothing else to change the pointer or the index.
  bool Walks(uint32_t index) const {
    const Instruction& load = code_[index];
    const FlowGraph::Block& block = graph_.BlockOf(index);
    const Gpr link = load.target.gpr;
    const auto changes = [&](const Instruction& one) {
      return Changes(one, link) && !(one.operation <= Operation::kExtend && one.source.Is(link));
    };
    return (load.operation == Operation::kMove || load.operation == Operation::kExtend) &&
           load.target.kind == Kind::kGpr &&
           (link == load.memory.base || link == load.memory.index) &&
           std::ranges::count(block.predecessors, &block - graph_.blocks().data()) != 0 &&
           std::ranges::count_if(code_.subspan(block.first, block.last + 1 - block.first),
                                 changes) == 1;
  }

  // The slot that a register was loaded from before instruction `at`, in the same block.
  std::optional<Waiter::Slot> SlotOf(Gpr gpr, uint32_t at, uint32_t end) const {
    const uint32_t first =
        std::max<int64_t>(graph_.BlockOf(end - 1).first, int64_t{at} - int64_t{kFarthestLookBack});
    while (at-- > first) {
      const Instruction& one = code_[at];
      if (!Changes(one, gpr)) continue;
      const bool is_slot =
          one.memory.scale == 0 &&
          (one.memory.base == kRbp || one.memory.base == kRsp || one.memory.space == Space::kImage);
      if (one.operation != Operation::kMove || !IsGpr(one.target, 8) || !one.memory.loads ||
          !is_slot)
        break;
      if (auto address =
              AddressSolver(code_.subspan(at, end - at), address_).Solve(one.memory, 0)) {
        return Waiter::Slot{*std::move(address), gpr};
      }
      break;
    }
    return std::nullopt;
  }

  // The registers are those before instruction `end`.
  Waiter Describe(uint32_t index, uint32_t end) const {
    const Instruction& one = code_[index];
    const Instruction::Memory& memory = one.memory;
    const uint32_t block = graph_.BlockOf(index).first;
    Waiter waiter = {.kind = Waiter::Kind::kKnown,
                     .distance = static_cast<int64_t>(one.address - address_),
                     .block_distance = static_cast<int64_t>(code_[block].address - address_),
                     .loads = memory.loads,
                     .stores = memory.stores,
                     .is_locked = memory.is_locked,
                     .bytes = memory.bytes};
    if (!waiter.accesses()) return waiter;
    waiter.walks = Walks(index);
    waiter.is_in_leaf = std::ranges::none_of(code_, MovesStack);
    const Gpr pointer = memory.base == kRbp || memory.base == kRsp || memory.base == kNoGpr
                            ? one.target.gpr
                            : memory.base;
    if (pointer != kNoGpr) waiter.seen_slot = SlotOf(pointer, end, end);
    const size_t before = std::min<size_t>(index - block, kFarthestLookBack);
    waiter.address = AddressSolver(code_.subspan(index - before, before + end - index), address_)
                         .Solve(memory, before);
    waiter.has_lost_address =
        !waiter.address && memory.space == Space::kPlain && one.target.kind == Kind::kGpr &&
        (one.operation == Operation::kMove || one.operation == Operation::kExtend);
    if (Gathers(memory)) {
      waiter.has_lost_address = true;
      if (memory.base != kNoGpr) waiter.array = memory.base;
      return waiter;
    }
    if (!waiter.has_lost_address) return waiter;
    if (memory.scale == 0 && memory.base != kNoGpr)
      waiter.lost_slot = SlotOf(memory.base, index, end);
    if (waiter.lost_slot) waiter.lost_slot->offset = memory.displacement;
    if (memory.bytes == 8) waiter.loaded = one.target.gpr;
    if (memory.scale != 0 && memory.base != kNoGpr && !Changes(one, memory.base)) {
      waiter.array = memory.base;
    }
    if (waiter.walks && one.target.Is(memory.index)) {
      waiter.next_address = AddressSolver({}, address_).Solve(memory, 0);
    }
    return waiter;
  }

  const FlowGraph& graph_;
  const std::span<const Instruction> code_;
  const uint64_t address_;
};

}  // namespace

Waiter FindWaiter(const FlowGraph& graph, uint64_t address) {
  return Finder(graph, address).Find();
}

}  // namespace pmukit::internal
