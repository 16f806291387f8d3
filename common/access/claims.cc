#include "pmukit/common/access/claims.h"

#include <dwarf.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"

namespace pmukit::internal {
namespace {

using Said = Lead::Said;

constexpr int kDeepestSum = 4;
constexpr size_t kMostLeads = 64;
constexpr size_t kWorkForLead = 16;

using enum Gpr;
using Step = FunctionInfo::Step;
using Registers = std::array<Term, kGprCount>;

constexpr size_t kMostWork = 1 << 26;

// Where some bytes of a variable are.
struct Piece {
  std::span<const Step> steps;
  int64_t first = 0;
  std::optional<int64_t> bytes = {};  // None for the whole of it.
};

Gpr GprOf(const Step& step) {
  if (step.code >= DW_OP_reg0 && step.code <= DW_OP_reg15) return Gpr(step.code - DW_OP_reg0);
  if (step.code >= DW_OP_breg0 && step.code <= DW_OP_breg15) return Gpr(step.code - DW_OP_breg0);
  return kNoGpr;
}

// Whether the location gives the variable's value, and not its address.
bool GivesValue(std::span<const Step> steps) {
  const uint8_t last = steps.back().code;
  return last == DW_OP_stack_value || (last >= DW_OP_reg0 && last <= DW_OP_reg31);
}

class Reader {
 public:
  Reader(const FunctionInfo& function, const FlowGraph& graph, ValueFlow& flow,
         const std::vector<bool>& wanted, DataInfo& info, Claims& claims)
      : function_(function),
        graph_(graph),
        flow_(flow),
        wanted_(wanted),
        info_(info),
        claims_(claims),
        types_(function.variables.size()) {
    for (const Gpr gpr : {kRsp, kRbp}) usual_[gpr] = UsualValueOf(gpr);
    if (function.frame_base == kNoGpr) frame_base_ = {Term::kFrame, 0};
    if (function.frame_base == kRsp || function.frame_base == kRbp) {
      frame_base_ = usual_[*function.frame_base];
    }
  }

  void Read(const FunctionInfo::Location& location) {
    const auto [start, end] = location.range;
    const uint32_t first = graph_.IndexAt(start);
    const uint32_t after = graph_.IndexAt(end);
    if (first == graph_.instructions().size() || end < start) return;
    // What follows padding may be reached from elsewhere too.
    if (after == first && graph_.instructions()[first].address != start) return;
    const Claims::Span span = {first, std::max(after, first + 1) - 1};
    const std::span<const Step> steps = function_.StepsOf(location);
    size_t from = 0;
    int64_t bytes_before = 0;
    for (size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].code != DW_OP_piece) continue;
      const int64_t bytes = static_cast<uint32_t>(steps[i].number);
      if (i > from)
        Read(location.variable, {steps.subspan(from, i - from), bytes_before, bytes}, span);
      bytes_before += bytes;
      from = i + 1;
    }
    if (from == 0) Read(location.variable, {steps}, span);
  }

  std::vector<HeldValue> TakeHeld() { return std::move(held_); }

 private:
  // The frame's registers have other values in the prologue and the epilogue, of which a location
  // for a whole scope takes no notice.
  Term UsualValueOf(Gpr gpr) const {
    absl::flat_hash_map<std::pair<uint32_t, int32_t>, size_t> counts;
    Term usual;
    size_t most = 0;
    for (uint32_t i = 0; i < graph_.instructions().size(); ++i) {
      const Term term = flow_.At(i).registers[gpr];
      if (!flow_.IsFrame(term.root) || graph_.instructions()[i].uses_stack) continue;
      const size_t count = ++counts[{term.root, term.offset}];
      const bool is_base = graph_.instructions()[i].memory.base == gpr;
      if (is_base && count > most) std::tie(usual, most) = std::pair(term, count);
      if (most == 0 && (!usual.is_defined() || term.offset < usual.offset)) usual = term;
    }
    return usual;
  }

  void Read(uint32_t variable, const Piece& piece, Claims::Span span) {
    if (piece.steps.size() == 2 && piece.steps.back().code == DW_OP_deref && !piece.bytes) {
      const Term slot = Evaluate(piece.steps.first(1), usual_);
      if (flow_.IsFrame(slot.root)) {
        held_.push_back({HeldValue::How::kAddressInFrame, variable, slot, span});
      }
    }
    const Gpr gpr = GprOf(piece.steps.front());
    if (gpr == kNoGpr) {
      return Claim(variable, piece, Evaluate(piece.steps, flow_.At(span.first).registers), span);
    }
    if (!function_.variables[variable].moves && !GivesValue(piece.steps) &&
        usual_[gpr].is_defined()) {
      return Claim(variable, piece, Evaluate(piece.steps, usual_), span);
    }
    // The variable stays in its register while its value changes.
    for (uint32_t first = span.first, last = first; first <= span.last && work_ < kMostWork;
         first = ++last) {
      const Registers& registers = flow_.At(first).registers;
      while (last < span.last && flow_.At(last + 1).registers[gpr] == registers[gpr]) ++last;
      work_ += last - first + (16 * piece.steps.size());
      Claim(variable, piece, Evaluate(piece.steps, registers), {first, last});
    }
  }

  Term Evaluate(std::span<const Step> steps, const Registers& registers) {
    Terms& terms = flow_.terms();
    absl::InlinedVector<Term, 4> stack;
    for (const Step& step : steps) {
      const Term number = Terms::At(Term::kZero, static_cast<int64_t>(step.number));
      if (const Gpr gpr = GprOf(step); gpr != kNoGpr) {
        stack.push_back(step.code >= DW_OP_breg0 ? terms.Add(registers[gpr], number)
                                                 : registers[gpr]);
      } else if (step.code == DW_OP_fbreg) {
        stack.push_back(terms.Add(frame_base_, number));
      } else if (step.code == DW_OP_call_frame_cfa) {
        stack.push_back({Term::kFrame, 0});
      } else if (step.code == DW_OP_entry_value && step.number < kNoGpr) {
        stack.push_back(terms.Of(Root::Kind::kEntry, graph_.order().front(), step.number));
      } else if (step.code >= DW_OP_lit0 && step.code <= DW_OP_lit31) {
        stack.push_back({Term::kZero, step.code - DW_OP_lit0});
      } else if (step.code >= DW_OP_const1u && step.code <= DW_OP_consts) {
        stack.push_back(number);
      } else if (step.code == DW_OP_plus_uconst && !stack.empty()) {
        stack.back() = terms.Add(stack.back(), number);
      } else if (step.code != DW_OP_stack_value) {
        if (stack.size() < 2) return {};
        const Term right = stack.back();
        stack.pop_back();
        stack.back() = Combine(step.code, stack.back(), right);
      }
    }
    return stack.size() == 1 ? stack.back() : Term();
  }

  Term Combine(uint8_t code, Term left, Term right) {
    Terms& terms = flow_.terms();
    if (code == DW_OP_plus) return terms.Add(left, right);
    if (code == DW_OP_minus) return terms.Add(left, terms.Multiply(right, -1));
    if (right.root != Term::kZero) return {};
    if (code == DW_OP_mul) return terms.Multiply(left, right.offset);
    const bool is_shift = code == DW_OP_shl && right.offset >= 0 && right.offset < 31;
    return is_shift ? terms.Multiply(left, 1 << right.offset) : Term();
  }

  void Claim(uint32_t number, const Piece& piece, Term term, Claims::Span span) {
    if (term.root >= wanted_.size() || !wanted_[term.root]) return;
    const FunctionInfo::Variable& variable = function_.variables[number];
    const DataType*& type = types_[number];
    if (type == nullptr) type = info_.Read(variable.type);
    if (type->kind == DataType::Kind::kUnknown) return;
    if (GivesValue(piece.steps)) {
      if (piece.bytes.value_or(type->size) != 8) return;
      const MemberPath member =
          FindMember(*type, {.offset = piece.first, .use = {8}, .wants_text = false});
      const DataType* const pointee = member.pointer != nullptr && !member.is_in_union
                                          ? info_.PointeeOf(*member.pointer)
                                          : nullptr;
      if (pointee != nullptr && pointee->kind != DataType::Kind::kUnknown) {
        claims_.Add(term, {pointee}, span, {}, false);
        held_.push_back({HeldValue::How::kValue, number, term, span, piece.first, pointee});
      }
      return;
    }
    // Elsewhere than in the frame, a variable that moves only has the same value as that memory.
    const bool is_in_frame = flow_.IsFrame(term.root);
    Pointer object = {type, piece.first, 0, Pointer::Neighbours::kNone};
    if (is_in_frame) object.home = {Access::Storage::kStack, number};
    const Claims::Part part =
        piece.bytes ? Claims::Part{piece.first, piece.first + *piece.bytes} : Claims::Part();
    if (is_in_frame || !piece.bytes) claims_.Add(term, object, span, part, variable.moves);
    if (!is_in_frame && !piece.bytes && type->has_members()) {
      held_.push_back({HeldValue::How::kAddress, number, term, span});
    }
  }

  const FunctionInfo& function_;
  const FlowGraph& graph_;
  ValueFlow& flow_;
  const std::vector<bool>& wanted_;
  DataInfo& info_;
  Claims& claims_;
  std::vector<const DataType*> types_;  // By variable, once they are needed.
  std::vector<HeldValue> held_;
  Registers usual_ = {};
  Term frame_base_;
  size_t work_ = 0;
};

}  // namespace

std::vector<Claims::Claim>& Claims::ClaimsOf(uint32_t root) {
  if (root >= by_root_.size()) by_root_.resize(flow_.terms().size());
  return by_root_[root];
}

void Claims::Add(Term term, const Pointer& pointer, Span span, Part part, bool is_fleeting) {
  Pointer root = pointer;
  root.offset -= term.offset;
  std::vector<Claim>& claims = ClaimsOf(term.root);
  const auto [place, is_new] = added_.try_emplace(
      {term.root, pointer.type, root.offset, part.first, pointer.home.variable.value_or(-1)},
      claims.size());
  if (is_new) claims.emplace_back(root, part, is_fleeting);
  auto& spans = claims[place->second].spans;
  if (spans.empty() || span.first < spans.back().first || span.last > spans.back().last) {
    spans.push_back(span);
  }
}

bool Claims::Replace(Term term, const std::optional<Pointer>& pointer, uint32_t instruction) {
  if (!pointer && !replaced_.contains({term.root, instruction})) return false;
  std::vector<Claim>& claims = ClaimsOf(term.root);
  const auto [place, is_new] = replaced_.try_emplace({term.root, instruction}, claims.size());
  if (is_new) claims.push_back({.root = {}, .spans = {{instruction, instruction}}});
  Pointer root;
  if (pointer) root = *pointer;
  root.offset -= term.offset;
  return std::exchange(claims[place->second].root, root) != root;
}

std::span<const Lead> Claims::LeadsOf(Term term, uint32_t instruction, bool is_store) {
  instruction_ = instruction;
  is_store_ = is_store;
  leads_.clear();
  if (!is_exhausted()) Gather(term.root, term.offset, 0, 0);
  if (leads_.size() > kMostLeads) {
    std::ranges::stable_sort(leads_, {}, &Lead::said);
    leads_.resize(kMostLeads);
  }
  work_ += kWorkForLead * leads_.size();
  return leads_;
}

std::pair<Said, uint64_t> Claims::WhereSaid(const Claim& claim, bool is_frame) {
  const FlowGraph::Block& block = graph_.BlockOf(instruction_);
  // A variable is where a store puts it only after the store.
  const uint32_t here = instruction_ + (claim.is_fleeting && is_store_ ? 1 : 0);
  std::pair<Said, uint64_t> best = {Said::kElsewhere, 0};
  const auto offer = [&](Said said, uint64_t nearness) {
    if (said < best.first || (said == best.first && nearness > best.second))
      best = {said, nearness};
  };
  work_ += claim.spans.size();
  for (const auto [first, last] : claim.spans) {
    if (first <= here && here <= last) return {Said::kHere, 0};
    // Variables share the frame, so one says nothing outside its scope.
    if (claim.root.home.variable && is_frame) continue;
    for (const uint32_t end : {first, last}) {
      if (graph_.Dominates(end, instruction_)) {
        offer(Said::kBefore, uint64_t{graph_.BlockOf(end).dominated_from} << 32 | end);
      }
    }
    if (first > instruction_ && first <= block.last) {
      // A temporary is filled just before it is used, whatever was in its place until then.
      offer(is_frame && is_store_ ? Said::kBefore : Said::kSoon, ~uint64_t{first});
    } else if (graph_.Dominates(instruction_, first)) {
      offer(Said::kAfter, 0);
    }
  }
  return best;
}

void Claims::Gather(uint32_t root, int64_t offset, uint64_t stride, int depth) {
  if (root == Term::kImage || root == Term::kThread) {
    return GatherGlobal(root == Term::kThread, offset, stride);
  }
  const bool is_frame = flow_.IsFrame(root);
  const std::vector<Claim>& claims = ClaimsOf(root);
  work_ += claims.size();
  for (const Claim& claim : claims) {
    const Pointer& own = claim.root;
    const int64_t inner = own.offset + offset;
    if (own.type == nullptr || inner < claim.part.first || inner >= claim.part.end ||
        (is_frame && static_cast<uint64_t>(inner) >= own.type->size)) {
      continue;
    }
    const auto [said, nearness] = WhereSaid(claim, is_frame);
    if (claim.is_fleeting && said != Said::kHere) continue;
    Lead lead = {
        {own.type, inner, std::gcd(own.stride, stride), own.neighbours, own.home}, said, nearness};
    if (is_frame) lead.home.storage = Access::Storage::kStack;
    leads_.push_back(lead);
  }
  const Root sum = flow_.terms()[root];
  if (sum.kind != Root::Kind::kSum || depth == kDeepestSum) return;
  if (!distances_.empty() && GatherInVirtualBase(root, offset, stride)) return;
  for (const auto& [pointer, index] : {std::pair(sum.a, sum.b), std::pair(sum.b, sum.a)}) {
    const ValueFlow::Multiples multiples = flow_.MultiplesOf(index);
    Gather(pointer, offset + multiples.rest, std::gcd(stride, multiples.step), depth + 1);
  }
}

// The compiler may add an index before the distance.
bool Claims::GatherInVirtualBase(uint32_t sum, int64_t offset, uint64_t stride) {
  constexpr size_t kMostAddends = 8;
  Terms& terms = flow_.terms();
  const auto addends_of = [&](uint32_t root) {
    std::vector<uint32_t> addends = {root};
    for (size_t i = 0; i < addends.size() && addends.size() < kMostAddends;) {
      const Root one = terms[addends[i]];
      if (one.kind != Root::Kind::kSum) {
        ++i;
        continue;
      }
      addends[i] = one.a;
      addends.push_back(one.b);
    }
    return addends;
  };
  std::vector<uint32_t> indexes = addends_of(sum);
  const auto distance =
      std::ranges::find_if(indexes, [&](uint32_t one) { return distances_.contains(one); });
  if (distance == indexes.end()) return false;
  const uint32_t base = terms.Add({*distance, 0}, {distances_[*distance], 0}).root;
  for (const uint32_t part : addends_of(base)) {
    if (std::erase(indexes, part) != 1) return true;
  }
  for (const uint32_t index : indexes) {
    const ValueFlow::Multiples multiples = flow_.MultiplesOf(index);
    offset += multiples.rest;
    stride = std::gcd(stride, multiples.step);
  }
  if (base != sum) Gather(base, offset, stride, kDeepestSum);
  return true;
}

void Claims::GatherGlobal(bool is_thread_local, int64_t address, uint64_t stride) {
  const LoadedImage::Object object = image_.ObjectAt(address, is_thread_local);
  if (object.IsCompilers()) return;
  const DataType* const type =
      info_.TypeOfVariable({object.start, is_thread_local}, graph_.instructions().front().address);
  if (type->kind == DataType::Kind::kUnknown) return;
  const Home home = {is_thread_local ? Access::Storage::kThread : Access::Storage::kImage,
                     object.start};
  leads_.push_back({{type, static_cast<int64_t>(address - object.start), stride,
                     Pointer::Neighbours::kNone, home}});
}

const DataType& TypeOfHome(const Home& home, const FunctionInfo& function, const FlowGraph& graph,
                           DataInfo& info) {
  if (home.storage == Access::Storage::kStack) {
    return *info.Read(function.variables[*home.variable].type);
  }
  return *info.TypeOfVariable({*home.variable, home.storage == Access::Storage::kThread},
                              graph.instructions().front().address);
}

std::vector<HeldValue> AddVariableClaims(const FunctionInfo& function, const FlowGraph& graph,
                                         ValueFlow& flow, const std::vector<bool>& wanted,
                                         DataInfo& info, Claims& claims) {
  Reader reader(function, graph, flow, wanted, info, claims);
  for (const FunctionInfo::Location& location : function.locations) reader.Read(location);
  return reader.TakeHeld();
}

}  // namespace pmukit::internal
