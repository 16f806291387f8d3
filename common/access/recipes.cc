#include "pmukit/common/access/recipes.h"

#include <algorithm>
#include <bit>
#include <span>

namespace pmukit::internal {
namespace {

using Kind = Recipe::Kind;
using Operand = Instruction::Operand;
using Operation = Instruction::Operation;

}  // namespace

Recipes::Recipes(const FlowGraph& graph, ValueFlow& flow, const std::vector<Loop>& loops,
                 const Loop* loop)
    : graph_(graph), flow_(flow), loops_(loops), loop_(loop) {
  for (uint32_t i = 0; i < graph.instructions().size(); ++i) {
    const Term address = flow.At(i).address;
    if (graph.instructions()[i].memory.stores && address.is_defined() && HasInstruction(i)) {
      variables_[{address.root, address.offset}].stores.push_back(i);
    }
  }
}

const Recipe& Recipes::Of(uint32_t root) {
  if (const auto found = recipes_.find(root); found != recipes_.end()) return found->second;
  return recipes_.emplace(root, Make(root)).first->second;
}

bool Recipes::Stays(uint32_t root) const {
  const Root one = flow_.terms()[root];
  if (one.kind == Root::Kind::kMerge) return !HasInstruction(graph_.blocks()[one.a].first);
  return one.kind <= Root::Kind::kEntry || (one.kind < Root::Kind::kSum && !HasInstruction(one.a));
}

Recipe Recipes::Make(uint32_t root) {
  const Root one = flow_.terms()[root];
  switch (one.kind) {
    case Root::Kind::kEntry:
      if (loop_ != nullptr || graph_.blocks()[one.a].rank != 0) return {};
      return {.kind = Kind::kArgument, .gpr = static_cast<Gpr>(one.b)};
    case Root::Kind::kSum:
      return {Kind::kLinear, {{{one.a, 0}}, {{one.b, 0}}}};
    case Root::Kind::kProduct:
      return {Kind::kLinear, {{{one.a, 0}, one.factor()}}};
    case Root::Kind::kMerge:
    case Root::Kind::kChoice:
      return OfMerge(root);
    case Root::Kind::kLoaded:
      return HasInstruction(one.a) ? OfLoad(one.a, root) : Recipe();
    case Root::Kind::kResult:
      return HasInstruction(one.a) ? OfResult(one.a) : Recipe();
    default:
      return {};
  }
}

Recipe Recipes::OfMerge(uint32_t root) {
  const Root one = flow_.terms()[root];
  const bool is_merge = one.kind == Root::Kind::kMerge;
  if (!HasInstruction(is_merge ? graph_.blocks()[one.a].first : one.a)) return {};
  const auto headed = is_merge ? std::ranges::find(loops_, one.a, &Loop::head) : loops_.end();
  const Loop* const carrier = headed != loops_.end() ? &*headed : nullptr;
  const bool is_carried = carrier != nullptr && carrier == loop_;
  Recipe recipe = {.kind = is_carried ? Kind::kCarried : Kind::kChoice,
                   .inner = is_carried ? nullptr : carrier};
  for (const auto& [term, from] : flow_.InputsOf(root)) {
    const bool is_start =
        carrier != nullptr && !carrier->Has(&graph_.BlockOf(from) - graph_.blocks().data());
    if (is_start) recipe.starts.push_back(term);
    if (!is_start || !is_carried) recipe.parts.push_back({term});
  }
  return recipe;
}

Recipe Recipes::OfLoad(uint32_t instruction, uint32_t root) {
  const Term address = flow_.At(instruction).address;
  Recipe load = {Kind::kLoad, {{address}}, instruction};
  const auto found = variables_.find({address.root, address.offset});
  // An element such as `count[i]` is another one in each round.
  if (found == variables_.end() || !Stays(address.root)) return load;
  Variable& variable = found->second;
  const auto stored_by = [&](uint32_t store) {
    return Recipe::Part{flow_.terms().Of(Root::Kind::kResult, store, kNoGpr)};
  };
  std::optional<uint32_t> last;
  for (const uint32_t store : variable.stores) {
    if (store != instruction && graph_.Dominates(store, instruction) &&
        (!last || graph_.Dominates(*last, store))) {
      last = store;
    }
  }
  if (last) return {Kind::kLinear, {stored_by(*last)}};
  if (loop_ == nullptr) return load;
  if (variable.root) return {Kind::kLinear, {{{*variable.root, 0}}}};
  variable.root = root;
  Recipe recipe = {Kind::kCarried};
  for (const uint32_t store : variable.stores) recipe.parts.push_back(stored_by(store));
  return recipe;
}

Term Recipes::OperandOf(uint32_t instruction, const Operand& operand) {
  switch (operand.kind) {
    case Operand::Kind::kGpr:
      return flow_.At(instruction).registers[operand.gpr];
    case Operand::Kind::kConstant:
      return Terms::At(Term::kZero, operand.constant);
    case Operand::Kind::kMemory: {
      const Term moved = flow_.At(instruction).moved;
      return moved.is_defined() ? moved : flow_.terms().Of(Root::Kind::kLoaded, instruction);
    }
    default:
      return {};
  }
}

Recipe Recipes::OfResult(uint32_t instruction) {
  const Instruction& one = graph_.instructions()[instruction];
  const auto& registers = flow_.At(instruction).registers;
  const Term target = OperandOf(instruction, one.target);
  const Term source = OperandOf(instruction, one.source);
  if (one.operation == Operation::kCall) {
    return {Kind::kCall, {{registers[flow_.ConventionOf(instruction).is_go ? kRax : kRdi]}}};
  }
  if (source.is_defined()) {
    if (one.multiplies) return {Kind::kProduct, {{target}, {source}}};
    switch (one.operation) {
      case Operation::kMove:
      case Operation::kExtend:
      case Operation::kMultiply:  // The ValueFlow has applied the factor.
        return {Kind::kLinear, {{source}}};
      case Operation::kAdd:
      case Operation::kSubtract:
        return {Kind::kLinear, {{target}, {source, one.operation == Operation::kAdd ? 1 : -1}}};
      case Operation::kOr:  // An unrolled loop adds to its even counter so.
        if (source.root == Term::kZero) return {Kind::kLinear, {{target}, {source}}};
        break;
      default:
        break;
    }
  }
  Recipe mix = {
      .kind = Kind::kMix,
      .halves = one.operation == Operation::kShiftRight && source == Term{Term::kZero, 1}};
  for (unsigned rest = one.read; rest != 0; rest &= rest - 1) {
    mix.parts.push_back({registers[std::countr_zero(rest)]});
  }
  if (one.memory.loads) mix.parts.push_back({OperandOf(instruction, {Operand::Kind::kMemory})});
  return mix;
}

}  // namespace pmukit::internal
