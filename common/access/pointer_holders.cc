#include "pmukit/common/access/pointer_holders.h"

#include <algorithm>

#include "pmukit/common/access/pointer_path.h"

namespace pmukit::internal {
namespace {

using enum Gpr;

constexpr int kLongestChain = 6;
constexpr size_t kMostUsesOfSlot = 64;

}  // namespace

PointerHolders::PointerHolders(const FlowGraph& graph, ValueFlow& flow, DataInfo& info,
                               ValueUses& uses)
    : graph_(graph), flow_(flow), info_(info) {
  for (const uint32_t number : graph.order()) {
    const FlowGraph::Block& block = graph.blocks()[number];
    for (uint32_t i = block.first; i <= block.last; ++i) Read(i);
  }
  const std::vector<bool>& wanted = uses.in_addresses();
  std::vector<bool> is_done(wanted.size());
  for (int round = 0; round < kLongestChain && is_done != wanted; ++round) {
    for (uint32_t root = wanted.size(); root-- > 0;) {
      if (!wanted[root] || is_done[root]) continue;
      is_done[root] = true;
      const Root one = flow.terms()[root];
      if (one.kind != Root::Kind::kLoaded && one.kind != Root::Kind::kResult) continue;
      if (AccessorOf(root) != nullptr) uses.MarkInAddress(flow.At(one.a).registers[kRdi].root);
      for (const ValueFlow::Input& input : InputsOf(root)) uses.MarkInAddress(input.term.root);
    }
  }
}

void PointerHolders::Read(uint32_t instruction) {
  const Instruction& one = graph_.instructions()[instruction];
  const ValueFlow::Values& values = flow_.At(instruction);
  if (one.operation == Instruction::Operation::kCall) {
    for (const Gpr gpr : flow_.ConventionOf(instruction).arguments) {
      const Term term = values.registers[gpr];
      if (flow_.IsFrame(term.root))
        slots_[{term.root, term.offset}].passed_to.push_back(instruction);
    }
  }
  if (!one.memory.is_accessed()) return;
  if (values.moved.root > Term::kFrame) moves_[values.moved.root].push_back(instruction);
  if (!one.memory.stores) return;
  if (flow_.IsFrame(values.moved.root)) {
    slots_[{values.moved.root, values.moved.offset}].is_pointed_to = true;
  }
  if (!flow_.IsFrame(values.address.root)) return;
  // `p += 8` leaves a pointer in its array.
  const bool is_step = one.memory.loads && (one.operation == Instruction::Operation::kAdd ||
                                            one.operation == Instruction::Operation::kSubtract);
  const int64_t end = int64_t{values.address.offset} + one.memory.bytes;
  for (int64_t at = values.address.offset & -8; at < end; at += 8) {
    Slot& slot = slots_[{values.address.root, static_cast<int32_t>(at)}];
    if (!values.moved.is_defined() || at != values.address.offset ||
        (one.memory.loads && !is_step)) {
      slot.has_unknown_value = true;
    } else {
      const bool is_constant = one.source.kind == Instruction::Operand::Kind::kConstant;
      const int64_t step = !is_step ? 0 : is_constant ? one.source.constant : 1;
      slot.stored.push_back(
          {Terms::At(values.moved.root, values.moved.offset + step), instruction});
    }
  }
}

std::span<const uint32_t> PointerHolders::MovesOf(uint32_t root) const {
  const auto found = moves_.find(root);
  return found != moves_.end() ? std::span(found->second) : std::span<const uint32_t>();
}

const DataInfo::Method& PointerHolders::CalleeOf(uint32_t call) const {
  const Instruction::Operand& target = graph_.instructions()[call].target;
  const bool is_direct = target.kind == Instruction::Operand::Kind::kConstant;
  const auto [callee, is_new] = callees_.try_emplace(is_direct ? target.constant : -1);
  if (is_new && is_direct) callee->second = info_.MethodAt(target.constant);
  return callee->second;
}

const DataInfo::Method* PointerHolders::AccessorOf(uint32_t root) const {
  const Root one = flow_.terms()[root];
  if (one.kind != Root::Kind::kResult || one.b != kRax ||
      graph_.instructions()[one.a].operation != Instruction::Operation::kCall) {
    return nullptr;
  }
  const DataInfo::Method& method = CalleeOf(one.a);
  return method.owner != nullptr && IsAccessor(method.name) &&
                 WrapperOf(*method.owner) != Wrapper::kNone
             ? &method
             : nullptr;
}

// Whether a callee leaves each iterator or span that it is given in its array.
bool PointerHolders::KeepsViews(uint32_t call) const {
  const DataInfo::Method& method = CalleeOf(call);
  if (method.name == "operator=" || method.name == "operator()") return false;
  return method.name.starts_with("operator") ||
         (method.owner != nullptr && WrapperOf(*method.owner) == Wrapper::kView &&
          (IsAccessor(method.name) || method.name == "size" || method.name == "empty"));
}

std::vector<ValueFlow::Input> PointerHolders::InputsOf(uint32_t root) const {
  const Root one = flow_.terms()[root];
  const DataInfo::Method* const accessor = AccessorOf(root);
  const bool is_of_view = accessor != nullptr && WrapperOf(*accessor->owner) == Wrapper::kView;
  if (one.kind != Root::Kind::kLoaded && !is_of_view) return flow_.InputsOf(root);
  const Term address = is_of_view ? flow_.At(one.a).registers[kRdi] : flow_.At(one.a).address;
  const auto found = slots_.find({address.root, address.offset});
  if (found == slots_.end()) return {};
  const Slot& slot = found->second;
  if (slot.has_unknown_value || slot.stored.size() + slot.passed_to.size() > kMostUsesOfSlot) {
    return {};
  }
  const auto keeps = [&](uint32_t call) { return is_of_view && KeepsViews(call); };
  if (!std::ranges::all_of(slot.passed_to, keeps) || (slot.is_pointed_to && !is_of_view)) return {};
  return slot.stored;
}

}  // namespace pmukit::internal
