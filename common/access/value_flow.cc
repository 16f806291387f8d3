#include "pmukit/common/access/value_flow.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>

namespace pmukit::internal {
namespace {

using enum Gpr;
using Kind = Root::Kind;
using Operand = Instruction::Operand;
using Operation = Instruction::Operation;
using Space = Instruction::Memory::Space;

constexpr int kMostPasses = 12;
constexpr size_t kMostSlots = 512;
constexpr size_t kMostSlotsOfAllBlocks = 1 << 21;
constexpr int kDeepestSum = 8;
constexpr size_t kMostMergesInCounter = 16;
constexpr uint64_t kLargestStep = 1 << 30;

Term TermIn(const std::vector<Term>& state, size_t place) {
  return place < state.size() ? state[place] : Term();
}

}  // namespace

// A loop is first taken to change nothing. Each pass then finds more that it does change.
ValueFlow::ValueFlow(const FlowGraph& graph, const LoadedImage& image)
    : graph_(graph),
      image_(image),
      most_slots_(std::min(kMostSlots, kMostSlotsOfAllBlocks / (graph.blocks().size() + 1))),
      values_(graph.instructions().size()),
      starts_(graph.blocks().size()),
      ends_(graph.blocks().size()),
      changed_in_loop_(graph.blocks().size()) {
  int passes = 0;
  do {
    for (const uint32_t number : graph.order()) {
      const FlowGraph::Block& block = graph.blocks()[number];
      State state = StateBefore(number);
      for (uint32_t i = block.first; i <= block.last; ++i) Run(i, state);
      ends_[number] = std::move(state);
    }
  } while (FindNewLoopValues() && ++passes < kMostPasses);
}

ValueFlow::State ValueFlow::StateBefore(uint32_t number) {
  const FlowGraph::Block& block = graph_.blocks()[number];
  State state;
  bool starts_loop = false;
  for (const uint32_t predecessor : block.predecessors) {
    const State& end = ends_[predecessor];
    if (graph_.blocks()[predecessor].rank >= block.rank) {
      starts_loop = true;
      continue;
    }
    if (state.empty()) {
      state = end;
      continue;
    }
    state.resize(std::max(state.size(), end.size()));
    for (uint32_t place = 0; place < end.size(); ++place) {
      Term& term = state[place];
      if (term == end[place] || !end[place].is_defined() || place == kRsp) continue;
      const Root& root = terms_[term.root];
      if (root.kind == Kind::kMerge && root.a == number && root.b == place) continue;
      term = term.is_defined() ? terms_.Of(Kind::kMerge, number, place) : end[place];
    }
  }
  if (state.empty()) {
    for (uint32_t gpr = 0; gpr < kGprCount; ++gpr) {
      state.push_back(terms_.Of(Kind::kEntry, number, gpr));
    }
    state[kRsp] =
        block.rank == 0 ? Term{Term::kFrame, -8} : terms_.Of(Kind::kFrame, block.first, 1);
  }
  for (const uint32_t place : changed_in_loop_[number]) {
    if (place >= state.size()) state.resize(place + 1);
    state[place] = terms_.Of(Kind::kMerge, number, place);
  }
  if (starts_loop) starts_[number] = state;
  return state;
}

bool ValueFlow::FindNewLoopValues() {
  bool found = false;
  for (uint32_t number = 0; number < starts_.size(); ++number) {
    State& start = starts_[number];
    const FlowGraph::Block& block = graph_.blocks()[number];
    for (const uint32_t predecessor : block.predecessors) {
      if (graph_.blocks()[predecessor].rank < block.rank) continue;
      const State& end = ends_[predecessor];
      start.resize(std::max(start.size(), end.size()));
      for (uint32_t place = 0; place < end.size(); ++place) {
        if (end[place] == start[place] || !end[place].is_defined() || place == kRsp) continue;
        const Term merge = terms_.Of(Kind::kMerge, number, place);
        if (std::exchange(start[place], merge) == merge) continue;
        changed_in_loop_[number].push_back(place);
        found = true;
      }
    }
  }
  return found;
}

Term ValueFlow::Constant(int64_t value) const {
  const bool is_address = image_.has_fixed_address() &&
                          std::cmp_greater_equal(value, image_.start()) &&
                          std::cmp_less(value, image_.end());
  return Terms::At(is_address ? Term::kImage : Term::kZero, value);
}

Term ValueFlow::AddressOf(const Instruction::Memory& memory, const State& state) {
  if (memory.space == Space::kUnknown || (memory.scale != 0 && memory.index == kNoGpr)) return {};
  if (memory.space == Space::kImage) return Terms::At(Term::kImage, memory.displacement);
  Term sum = Constant(memory.displacement);
  if (memory.space == Space::kThread) {
    sum = terms_.Add(sum, Terms::At(Term::kThread, static_cast<int64_t>(image_.thread_bytes())));
  }
  if (memory.base != kNoGpr) sum = terms_.Add(sum, state[memory.base]);
  if (memory.index == kNoGpr) return sum;
  const Term index = state[memory.index];
  return terms_.Add(sum, memory.scale == 1 ? index : terms_.Multiply(index, memory.scale));
}

Term ValueFlow::Load(uint32_t instruction, Term address, State& state) {
  const auto thread_bytes = static_cast<int64_t>(image_.thread_bytes());
  // The thread's pointer points to itself.
  if (address == Terms::At(Term::kThread, thread_bytes)) return address;
  if (const LoadedImage::Slot* const slot =
          address.root == Term::kImage ? image_.SlotAt(address.offset) : nullptr) {
    const Term known =
        slot->kind == LoadedImage::Slot::Kind::kAddress
            ? Terms::At(Term::kImage, static_cast<int64_t>(slot->value))
            : Terms::At(Term::kZero, static_cast<int64_t>(slot->value - image_.thread_bytes()));
    if (known.is_defined()) return known;
  }
  if (IsFrame(address.root)) {
    const auto slot = slots_.find({address.root, address.offset});
    if (slot != slots_.end() && TermIn(state, slot->second).is_defined())
      return state[slot->second];
  }
  const Term loaded = terms_.Of(Kind::kLoaded, instruction);
  Store(address, loaded, state);
  return loaded;
}

void ValueFlow::Store(Term address, Term value, State& state) {
  if (!IsFrame(address.root) || address.offset % 8 != 0) return;
  auto slot = slots_.find({address.root, address.offset});
  if (slot == slots_.end()) {
    if (slots_.size() == most_slots_) return;
    slot = slots_.try_emplace({address.root, address.offset}, kGprCount + slots_.size()).first;
  }
  if (slot->second >= state.size()) state.resize(slot->second + 1);
  state[slot->second] = value;
}

void ValueFlow::Forget(Term address, int64_t bytes, State& state) const {
  if (!IsFrame(address.root)) return;
  for (int64_t at = address.offset & -8; at < address.offset + bytes; at += 8) {
    const auto slot = slots_.find({address.root, static_cast<int32_t>(at)});
    if (slot != slots_.end() && slot->second < state.size()) state[slot->second] = {};
  }
}

void ValueFlow::Call(uint32_t instruction, State& state) {
  constexpr int64_t kBytesOfArgument = 32;  // A guess at what a callee changes through a pointer.
  const CallingConvention& convention = ConventionOf(instruction);
  for (const Gpr gpr : convention.arguments) Forget(state[gpr], kBytesOfArgument, state);
  for (size_t place = kGprCount; place < state.size(); ++place) {
    if (state[place].root == Term::kZero) state[place] = {};
  }
  const LoadedImage::Slot* const slot =
      state[kRdi].root == Term::kImage ? image_.SlotAt(state[kRdi].offset) : nullptr;
  for (unsigned rest = convention.changed; rest != 0; rest &= rest - 1) {
    const int gpr = std::countr_zero(rest);
    state[gpr] = terms_.Of(Kind::kResult, instruction, gpr);
  }
  if (slot != nullptr && slot->kind == LoadedImage::Slot::Kind::kThreadIndex &&
      std::in_range<int32_t>(slot->value)) {
    state[kRax] = {Term::kThread, static_cast<int32_t>(slot->value)};
  }
}

// The new value of its first operand, if that is known.
Term ValueFlow::ResultOf(uint32_t instruction, State& state) {
  const Instruction& one = graph_.instructions()[instruction];
  const Values& values = values_[instruction];
  const auto value_of = [&](const Operand& operand) {
    if (operand.kind == Operand::Kind::kConstant) return Constant(operand.constant);
    if (operand.kind == Operand::Kind::kGpr)
      return operand.bytes >= 4 ? state[operand.gpr] : Term();
    return operand.kind == Operand::Kind::kMemory ? values.moved : Term();
  };
  const auto some_multiple = [&](int64_t factor) {
    return terms_.Multiply(terms_.Of(Kind::kResult, instruction, kNoGpr), factor);
  };
  const Term target = value_of(one.target);
  const Term source = value_of(one.source);
  const bool is_constant = one.source.kind == Operand::Kind::kConstant;
  const int64_t constant = one.source.constant;
  switch (one.operation) {
    case Operation::kMove:
    case Operation::kExchange:
      return source;
    case Operation::kExtend:
      return terms_.Multiply(source, 1);
    case Operation::kConditionalMove:
      return terms_.Of(Kind::kChoice, instruction);
    case Operation::kLoadAddress:
      return values.address;
    case Operation::kAdd:
      return terms_.Add(target, source);
    case Operation::kSubtract:
      return terms_.Add(target, terms_.Multiply(source, -1));
    case Operation::kNegate:
      return terms_.Multiply(target, -1);
    case Operation::kMultiply:
      return source.is_defined() ? terms_.Multiply(source, one.factor) : some_multiple(one.factor);
    case Operation::kShiftLeft:
      return is_constant && (constant & 63) < 31 ? terms_.Multiply(target, 1 << (constant & 63))
                                                 : Term();
    case Operation::kAnd:
      return is_constant && constant % 2 == 0 && static_cast<int32_t>(constant) != 0
                 ? some_multiple(int64_t{1} << std::countr_zero(static_cast<uint32_t>(constant)))
                 : Term();
    case Operation::kXor:
      return one.source.Is(one.target.gpr) ? Term{Term::kZero, 0} : Term();
    default:
      return {};
  }
}

void ValueFlow::Run(uint32_t instruction, State& state) {
  const Instruction& one = graph_.instructions()[instruction];
  const Instruction::Memory& memory = one.memory;
  Values& values = values_[instruction];
  std::copy_n(state.begin(), kGprCount, values.registers.begin());
  if (memory.is_accessed() || one.operation == Operation::kLoadAddress) {
    values.address = AddressOf(memory, state);
    values.moved =
        memory.loads && memory.bytes == 8 ? Load(instruction, values.address, state) : Term();
  }
  if (one.operation == Operation::kCall) return Call(instruction, state);

  Term result = ResultOf(instruction, state);
  if (memory.stores) {
    Forget(values.address, memory.bytes, state);
    if (memory.bytes == 8) Store(values.address, result, state);
    if (memory.bytes == 8 && !memory.loads) values.moved = result;
  }
  const Term stack = state[kRsp];
  const Term frame = state[kRbp];
  for (unsigned rest = one.written; rest != 0; rest &= rest - 1) {
    const int gpr = std::countr_zero(rest);
    if (gpr == one.target.gpr && one.target.bytes >= 4 && result.is_defined()) {
      // Half a register can be a pointer only in a program with a fixed address.
      const bool is_whole = one.target.bytes == 8 || result.root == Term::kImage;
      state[gpr] = is_whole ? result : terms_.Multiply(result, 1);
    } else if (one.operation == Operation::kExchange && values.moved.is_defined()) {
      state[gpr] = values.moved;
    } else {
      state[gpr] = terms_.Of(Kind::kResult, instruction, gpr);
    }
  }
  if (one.operation == Operation::kPush) {
    state[kRsp] = terms_.Add(stack, {Term::kZero, -8});
    Forget(state[kRsp], 8, state);
  }
  if (one.operation == Operation::kPop) state[kRsp] = terms_.Add(stack, {Term::kZero, 8});
  if (one.operation == Operation::kLeave) state[kRsp] = terms_.Add(frame, {Term::kZero, 8});
  if (!IsFrame(state[kRsp].root)) state[kRsp] = terms_.Of(Kind::kFrame, instruction);
}

std::vector<ValueFlow::Input> ValueFlow::InputsOf(uint32_t number) const {
  const Root& root = terms_[number];
  std::vector<Input> inputs;
  if (root.kind == Kind::kChoice) {
    const Instruction& one = graph_.instructions()[root.a];
    const Values& values = values_[root.a];
    for (const Gpr gpr : {one.target.gpr, one.source.gpr}) {
      inputs.push_back({gpr != kNoGpr ? values.registers[gpr] : values.moved, root.a});
    }
  } else if (root.kind == Kind::kMerge) {
    for (const uint32_t predecessor : graph_.blocks()[root.a].predecessors) {
      inputs.push_back({TermIn(ends_[predecessor], root.b), graph_.blocks()[predecessor].last});
    }
  }
  std::erase_if(inputs, [](const Input& one) { return !one.term.is_defined(); });
  return inputs;
}

ValueFlow::Multiples ValueFlow::MultiplesOf(uint32_t number, int depth) {
  if (number == Term::kZero) return {0, 0};
  if (const auto found = multiples_.find(number); found != multiples_.end()) return found->second;
  if (depth == kDeepestSum) return {};
  multiples_[number] = {};
  const Root root = terms_[number];
  Multiples all;
  if (root.kind == Kind::kProduct) {
    const Multiples one = MultiplesOf(root.a, depth + 1);
    all = {one.step * std::abs(int64_t{root.factor()}), one.rest * root.factor()};
  } else if (root.kind == Kind::kSum) {
    const Multiples first = MultiplesOf(root.a, depth + 1);
    const Multiples second = MultiplesOf(root.b, depth + 1);
    all = {std::gcd(first.step, second.step), first.rest + second.rest};
  } else if (root.kind == Kind::kMerge || root.kind == Kind::kChoice) {
    // A counter goes round through merges, and is stepped on the way.
    std::vector<uint32_t> merges = {number};
    std::optional<int64_t> start;
    uint64_t step = 0;
    for (size_t i = 0; i < merges.size() && step != 1; ++i) {
      for (auto [term, from] : InputsOf(merges[i])) {
        const Root& outer = terms_[term.root];
        if (outer.kind == Kind::kProduct && outer.factor() == 1) term.root = outer.a;
        const Kind kind = terms_[term.root].kind;
        if (kind == Kind::kMerge || kind == Kind::kChoice) {
          if (std::ranges::count(merges, term.root) == 0) merges.push_back(term.root);
          step = merges.size() > kMostMergesInCounter ? 1 : std::gcd(step, int64_t{term.offset});
          if (step == 1) break;
          continue;
        }
        const Multiples one = MultiplesOf(term.root, depth + 1);
        if (!start) start = one.rest + term.offset;
        step = std::gcd(std::gcd(step, one.step), one.rest + term.offset - *start);
      }
    }
    if (start && step != 1) all = {step, *start};
  }
  if (all.step > kLargestStep || !std::in_range<int32_t>(all.rest)) all = {};
  return multiples_[number] = all;
}

}  // namespace pmukit::internal
