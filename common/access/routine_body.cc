#include "pmukit/common/access/routine_body.h"

#include <array>
#include <cstdlib>
#include <utility>
#include <vector>

namespace pmukit::internal {
namespace {

using Kind = Instruction::Operand::Kind;
using Operation = Instruction::Operation;

constexpr int kMostSweeps = 16;
constexpr int kLargestFactor = 8;

// How many times a value has each of the two pointers in it. A comparison often keeps their
// difference, as in `sub %rdi,%rsi`, and then reads `(%rsi,%rdi)`.
struct Mix {
  friend bool operator==(const Mix&, const Mix&) = default;

  int first = 0;
  int second = 0;
  bool is_known = true;
};
constexpr Mix kUnknown = {.is_known = false};
using State = std::array<Mix, kGprCount + 1>;  // The last stands for no register.

Mix Plus(Mix a, Mix b, int factor) {
  const Mix sum = {a.first + (factor * b.first), a.second + (factor * b.second)};
  const bool is_small = std::abs(sum.first) + std::abs(sum.second) <= kLargestFactor;
  return a.is_known && b.is_known && is_small ? sum : kUnknown;
}

Mix Either(Mix a, Mix b) { return a == b ? a : kUnknown; }

Mix AddressOf(const Instruction::Memory& memory, const State& state) {
  return Plus(state[memory.base], state[memory.index], memory.scale);
}

Mix ResultOf(const Instruction& one, const State& state) {
  const Mix target = state[one.target.gpr];
  const Mix source = state[one.source.gpr];
  // Half a register holds no pointer, and a change to its lowest byte only aligns one.
  if (one.target.bytes < 8) return one.target.bytes == 4 ? Mix() : target;
  const bool is_constant = one.source.kind == Kind::kConstant;
  if (one.operation == Operation::kMove || one.operation == Operation::kExchange) return source;
  if (one.operation == Operation::kExtend) return {};
  if (one.operation == Operation::kConditionalMove) return Either(target, source);
  if (one.operation == Operation::kLoadAddress) return AddressOf(one.memory, state);
  if (one.operation == Operation::kAdd) return Plus(target, source, 1);
  if (one.operation == Operation::kSubtract) return Plus(target, source, -1);
  if (one.operation == Operation::kNegate) return Plus({}, target, -1);
  if (one.operation == Operation::kAnd && is_constant)
    return one.source.constant < 0 ? target : Mix();
  if (one.operation == Operation::kOr && is_constant) return target;
  if (one.operation == Operation::kXor && one.source.Is(one.target.gpr)) return {};
  for (size_t gpr = 0; gpr < kGprCount; ++gpr) {
    if ((one.read >> gpr & 1) != 0 && state[gpr] != Mix()) return kUnknown;
  }
  return {};
}

void Run(const Instruction& one, State& state) {
  const State before = state;
  for (uint8_t gpr = 0; gpr < kGprCount; ++gpr) {
    if ((one.written >> gpr & 1) == 0) continue;
    state[gpr] = one.target.Is(static_cast<Gpr>(gpr)) ? ResultOf(one, before)
                 : one.operation == Operation::kExchange && one.source.bytes == 8
                     ? before[one.target.gpr]
                     : Either(before[gpr], Mix());
  }
}

// At the start of each block that the function's own start leads to. None if that does not settle.
std::vector<std::optional<State>> StatesOf(const FlowGraph& body, Routine::Pointers pointers) {
  std::vector<std::optional<State>> starts(body.blocks().size());
  std::vector<std::optional<State>> ends(body.blocks().size());
  State& entry = starts[body.order().front()].emplace();
  entry[pointers[0]].first = 1;
  entry[pointers[1]].second = 1;
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    bool changed = false;
    for (const uint32_t number : body.order()) {
      const FlowGraph::Block& block = body.blocks()[number];
      std::optional<State>& start = starts[number];
      for (const uint32_t predecessor : block.predecessors) {
        const std::optional<State>& end = ends[predecessor];
        if (!end) continue;
        if (!start) start = end;
        for (size_t gpr = 0; gpr < kGprCount; ++gpr)
          (*start)[gpr] = Either((*start)[gpr], (*end)[gpr]);
      }
      if (!start) continue;
      State state = *start;
      for (uint32_t i = block.first; i <= block.last; ++i) Run(body.instructions()[i], state);
      changed |= std::exchange(ends[number], state) != state;
    }
    if (!changed) return starts;
  }
  return std::vector<std::optional<State>>(body.blocks().size());
}

}  // namespace

std::optional<uint8_t> PointerUsedAt(const FlowGraph& body, uint32_t instruction,
                                     const Routine& routine) {
  const Instruction::Memory& memory = body.instructions()[instruction].memory;
  if (!memory.is_accessed() || memory.space != Instruction::Memory::Space::kPlain ||
      memory.base == kRsp) {
    return std::nullopt;
  }
  if (routine.work != Routine::Work::kCompares) {
    // A prefetch may be for either side.
    if (routine.work == Routine::Work::kCopies && memory.bytes == 0) return std::nullopt;
    return routine.work == Routine::Work::kCopies && !memory.stores ? 1 : 0;
  }
  const FlowGraph::Block& block = body.BlockOf(instruction);
  std::optional<State> state =
      StatesOf(body, routine.pointers_in_body)[&block - body.blocks().data()];
  if (!state) return std::nullopt;
  for (uint32_t i = block.first; i < instruction; ++i) Run(body.instructions()[i], *state);
  const Mix address = AddressOf(memory, *state);
  if (address == Mix{.first = 1}) return 0;
  if (address == Mix{.second = 1}) return 1;
  return std::nullopt;
}

}  // namespace pmukit::internal
