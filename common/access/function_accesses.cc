#include "pmukit/common/access/function_accesses.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "pmukit/common/access/array_finder.h"
#include "pmukit/common/access/calling_convention.h"
#include "pmukit/common/access/claims.h"
#include "pmukit/common/access/go_runtime.h"
#include "pmukit/common/access/lead.h"
#include "pmukit/common/access/pointer_holders.h"
#include "pmukit/common/access/routine_calls.h"
#include "pmukit/common/access/value_uses.h"

namespace pmukit::internal {
namespace {

using enum Gpr;
using Neighbours = Pointer::Neighbours;
using Operation = Instruction::Operation;
using Space = Instruction::Memory::Space;
using Storage = Access::Storage;

constexpr int kMostSweeps = 8;

void NameGlobal(const LoadedImage& image, uint64_t address, Storage storage, Access& access) {
  const LoadedImage::Object object = image.ObjectAt(address, storage == Storage::kThread);
  access.storage = storage;
  access.variable = object.Name();
  if (object.IsCompilers() && storage == Storage::kImage) {
    access.attribution = Attribution::kCompilerData;
  }
}

// Carries types from the values that DWARF describes to those that are made from them.
class Inference {
 public:
  Inference(const FlowGraph& graph, FunctionInfo function, const LoadedImage& image, DataInfo& info)
      : graph_(graph),
        code_(graph.instructions()),
        function_(std::move(function)),
        image_(image),
        info_(info),
        merges_(graph.blocks().size()) {
    for (uint32_t number = 0; number < wanted_.size(); ++number) {
      const Root& root = flow_.terms()[number];
      if (wanted_[number] && root.kind == Root::Kind::kMerge) merges_[root.a].push_back(number);
    }
    held_ = AddVariableClaims(function_, graph_, flow_, wanted_, info_, claims_);
    if (is_go_) ClaimGoroutine();
    Settle();
    ObserveAccesses();
    if (AddHints() || has_left_a_struct_) Settle();
  }

  FunctionAccesses Accesses() {
    FunctionAccesses accesses;
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (code_[i].memory.is_accessed()) accesses.own.emplace(code_[i].address, AccessAt(i));
    }
    ArrayFinder finder(graph_, flow_, holders_, claims_, function_, held_, image_, info_);
    NameArrays(finder, accesses.own);
    for (const auto& [i, call] : routine_calls_) {
      for (size_t number = 0; number < call.pointers.size(); ++number) {
        if (!call.pointers[number].is_defined()) continue;
        accesses.passed.emplace(code_[i].address + number, PassedAt(i, call, number, finder));
      }
    }
    return accesses;
  }

 private:
  // One access that shows an array speaks for the others through its pointer, such as `a[0]`.
  void NameArrays(ArrayFinder& finder, absl::flat_hash_map<uint64_t, Access>& accesses) {
    absl::flat_hash_set<std::pair<std::string, uint64_t>> shown;
    for (const auto& [i, finding] : through_pointers_) {
      ArrayFinder::Found found = finder.At(flow_.At(i).address, finding);
      if (found.is_array) shown.emplace(found.name, finding.pointer.type->fingerprint);
      accesses[code_[i].address].array = std::move(found.name);
    }
    for (const auto& [i, finding] : through_pointers_) {
      std::string& array = accesses[code_[i].address].array;
      if (!shown.contains(std::pair(array, finding.pointer.type->fingerprint))) array.clear();
    }
  }

  std::vector<std::pair<uint32_t, RoutineCall>> FindRoutineCalls() {
    std::vector<std::pair<uint32_t, RoutineCall>> calls;
    for (uint32_t i = 0; i < code_.size(); ++i) {
      const std::optional<RoutineCall> call = RoutineCallAt(graph_, i, image_, flow_);
      if (!call) continue;
      for (const Term pointer : call->pointers) uses_.MarkInAddress(pointer.root);
      calls.emplace_back(i, *call);
    }
    return calls;
  }

  bool IsWanted(Term term) const { return term.root < wanted_.size() && wanted_[term.root]; }

  std::optional<Finding> Find(uint32_t i, const Use& use, bool wants_text = false) {
    return Choose(claims_.LeadsOf(flow_.At(i).address, i, !code_[i].memory.loads), use, wants_text);
  }

  std::optional<Finding> Choose(std::span<const Lead> leads, const Use& use, bool wants_text) {
    return ChooseForAccess(leads, use, wants_text, [&](const Pointer& place) {
      has_left_a_struct_ = true;
      return neighbours_.IsInNeighbour(place, use.bytes);
    });
  }

  void ObserveAccesses() {
    for (uint32_t i = 0; i < code_.size(); ++i) {
      if (!code_[i].memory.is_accessed()) continue;
      for (const Lead& lead : claims_.LeadsOf(flow_.At(i).address, i)) {
        neighbours_.Observe(lead, code_[i].memory.bytes);
      }
    }
  }

  std::optional<Pointer> PointeeOf(const DataType* pointer) {
    if (pointer == nullptr || pointer->kind != DataType::Kind::kPointer) return std::nullopt;
    const DataType* const type = info_.PointeeOf(*pointer);
    if (type->kind == DataType::Kind::kUnknown) return std::nullopt;
    return Pointer{type};
  }

  // What the pointer leads to that an instruction loads or stores.
  std::optional<Pointer> MovedBy(uint32_t i) {
    if (const DataType* const type = go_calls_.PointeeOfLoad(i)) return Pointer{type};
    const std::optional<Finding> finding = Find(i, {8, Use::As::kPointer});
    if (!finding) return std::nullopt;
    const MemberPath& member = finding->member;
    if (member.is_vtable_pointer) return std::nullopt;
    std::optional<Pointer> pointer = PointeeOf(member.pointer);
    // A link to another node leads to no array.
    if (pointer && member.holder != nullptr &&
        member.holder->fingerprint == pointer->type->fingerprint) {
      pointer->neighbours = Neighbours::kIndexed;
    }
    return pointer;
  }

  void ClaimGoroutine() {
    const uint32_t entry = graph_.blocks()[graph_.order().front()].first;
    const Term goroutine = flow_.At(entry).registers[kR14];
    if (!IsWanted(goroutine)) return;
    for (const DataType* const type : info_.TypesNamed("runtime.g")) {
      claims_.Add(goroutine, {type, 0, 0, Neighbours::kNone}, {entry, entry}, {}, false);
    }
  }

  // The instruction that loaded a value, if one did.
  std::optional<uint32_t> LoaderOf(Term term) {
    const Root& root = flow_.terms()[term.root];
    return root.kind == Root::Kind::kLoaded && term.offset == 0 ? std::optional(root.a)
                                                                : std::nullopt;
  }

  // The object whose vtable an instruction reads.
  std::optional<Finding> ObjectOfVtable(uint32_t i) {
    const std::optional<uint32_t> loader = LoaderOf({flow_.At(i).address.root, 0});
    std::optional<Finding> object = loader ? Find(*loader, {8}) : std::nullopt;
    return object && object->member.is_vtable_pointer ? std::move(object) : std::nullopt;
  }

  // An instruction may load, from before the start of a vtable, how far its object is from one of
  // its virtual bases.
  bool DeriveVirtualBase(uint32_t i) {
    const ValueFlow::Values& values = flow_.At(i);
    if (values.address.offset >= 0 || !values.moved.is_defined()) return false;
    const std::optional<Finding> object = ObjectOfVtable(i);
    const DataType* const base =
        object ? VirtualBaseOf(*object->pointer.type, object->pointer.offset, values.address.offset)
               : nullptr;
    if (base == nullptr) return false;
    const Term start = flow_.At(*LoaderOf({values.address.root, 0})).address;
    const Term sum = flow_.terms().Add(start, values.moved);
    if (!sum.is_defined()) return false;
    claims_.AddDistance(values.moved.root, start.root);
    return base->has_members() && claims_.Replace(sum, Pointer{base, 0, 0, Neighbours::kNone}, i);
  }

  // What the pointer leads to that a call leaves in the register of this number among its results.
  std::optional<Pointer> ReturnedBy(uint32_t i, size_t number) {
    if (!is_go_) return ReturnedIn(ResultOfCall(i), static_cast<int64_t>(8 * number));
    if (code_[i].target.kind != Instruction::Operand::Kind::kConstant) return std::nullopt;
    if (const DataType* const type = number == 0 ? go_calls_.PointeeOfResult(i) : nullptr)
      return Pointer{type};
    return InGoRegister(code_[i].target.constant, number);
  }

  // Of the results of the function at `address`.
  std::optional<Pointer> InGoRegister(uint64_t address, size_t number) {
    const std::vector<const DataType*> results = InGoRegisters(info_.ResultsAt(address));
    return number < results.size() ? PointeeOf(results[number]) : std::nullopt;
  }

  const DataType* ResultOfCall(uint32_t i) {
    const Instruction& call = code_[i];
    const auto callee = function_.callees.find(call.end());
    if (callee != function_.callees.end()) return info_.ResultOf(callee->second);
    if (call.target.kind == Instruction::Operand::Kind::kConstant) {
      return info_.ResultAt(call.target.constant);
    }
    const std::optional<uint32_t> loader =
        call.target.gpr != kNoGpr ? LoaderOf(flow_.At(i).registers[call.target.gpr]) : i;
    if (!loader) return nullptr;
    if (const std::optional<Finding> object = ObjectOfVtable(*loader)) {
      // The outermost class that shares the pointer has the most slots.
      const DataType* const type = object->pointer.type;
      return info_.ResultOf(object->pointer.offset == 0 ? *type : *object->member.holder,
                            flow_.At(*loader).address.offset / 8);
    }
    const std::optional<Finding> finding = Find(*loader, {8, Use::As::kCode});
    return finding && finding->member.pointer != nullptr ? info_.ResultOf(*finding->member.pointer)
                                                         : nullptr;
  }

  // A struct that is returned in registers may start with a pointer, as an iterator does.
  std::optional<Pointer> ReturnedIn(const DataType* result, int64_t offset) {
    if (result == nullptr || result->size > 16) return std::nullopt;
    const MemberPath member =
        FindMember(*result, {.offset = offset, .use = {8}, .wants_text = false});
    return member.is_in_union ? std::nullopt : PointeeOf(member.pointer);
  }

  // An input of which nothing is known is taken to be like the others, as null is.
  bool Merge(uint32_t root, uint32_t at) {
    if (conflicts_.contains(root)) return false;
    std::optional<Pointer> all;
    for (const auto& [term, from] : flow_.InputsOf(root)) {
      const std::optional<Pointer> one = ChoosePointer(claims_.LeadsOf(term, from));
      if (!one) continue;
      all = all ? Join(*all, *one, from != at && graph_.Dominates(at, from)) : one;
      if (!all) {
        conflicts_.insert(root);
        break;
      }
    }
    return claims_.Replace({root, 0}, all, at);
  }

  bool Derive(uint32_t i) {
    const Instruction& one = code_[i];
    bool changed = false;
    if (const Term loaded = flow_.At(i).moved; one.memory.loads && IsWanted(loaded)) {
      changed |= claims_.Replace(loaded, MovedBy(i), i);
    }
    if (one.memory.loads) changed |= DeriveVirtualBase(i);
    if (one.operation == Operation::kConditionalMove) {
      const Term chosen = flow_.terms().Of(Root::Kind::kChoice, i);
      if (IsWanted(chosen)) changed |= Merge(chosen.root, i);
    }
    if (one.operation != Operation::kCall) return changed;
    const std::span<const Gpr> results = flow_.ConventionOf(i).results;
    for (size_t number = 0; number < results.size(); ++number) {
      const Term result = flow_.terms().Of(Root::Kind::kResult, i, results[number]);
      if (IsWanted(result)) changed |= claims_.Replace(result, ReturnedBy(i, number), i);
    }
    return changed;
  }

  void Settle() {
    bool changed = true;
    for (int sweep = 0; sweep < kMostSweeps && std::exchange(changed, false); ++sweep) {
      for (const uint32_t number : graph_.order()) {
        const FlowGraph::Block& block = graph_.blocks()[number];
        for (const uint32_t root : merges_[number]) changed |= Merge(root, block.first);
        for (uint32_t i = block.first; i <= block.last; ++i) changed |= Derive(i);
      }
    }
  }

  // A value of which nothing is known has the type of the member that it is stored in, of the
  // parameter that it is passed as, or of the result that it becomes.
  bool AddHints() {
    bool added = false;
    const auto hint = [&](Term term, uint32_t i, auto find) {
      const auto is_sure = [](const Lead& lead) {
        return lead.said <= Lead::Said::kBefore && lead.offset >= 0 &&
               static_cast<uint64_t>(lead.offset) < lead.type->size;
      };
      if (!IsWanted(term) || std::ranges::any_of(claims_.LeadsOf(term, i), is_sure)) return;
      std::optional<Pointer> pointer = find();
      if (!pointer) return;
      pointer->neighbours = Neighbours::kIndexed;
      claims_.Add(term, *pointer, {i, i}, {}, false);
      added = true;
    };
    for (uint32_t i = 0; i < code_.size(); ++i) {
      const Instruction& one = code_[i];
      const ValueFlow::Values& values = flow_.At(i);
      if (one.memory.stores && !one.memory.loads) hint(values.moved, i, [&] { return MovedBy(i); });
      if (one.operation == Operation::kReturn) {
        hint(values.registers[kRax], i, [&] {
          return is_go_ ? InGoRegister(one.address, 0)
                        : ReturnedIn(info_.Read(function_.result), 0);
        });
      }
      if (one.operation != Operation::kCall ||
          one.target.kind != Instruction::Operand::Kind::kConstant) {
        continue;
      }
      for (const Gpr gpr : flow_.ConventionOf(i).arguments) {
        hint(values.registers[gpr], i,
             [&] { return ReturnedIn(info_.ParameterAt(one.target.constant, gpr), 0); });
      }
    }
    return added;
  }

  bool IndexesImage(Term address) {
    const Root& root = flow_.terms()[address.root];
    return root.kind == Root::Kind::kSum && root.a == Term::kImage;
  }

  void Describe(const Pointer& pointer, Access& access) {
    const Home& home = pointer.home;
    if (home.storage != Storage::kUnknown) access.storage = home.storage;
    if (home.variable && home.storage == Storage::kStack) {
      access.variable = info_.NameOf(function_.variables[*home.variable]);
    } else if (home.variable) {
      NameGlobal(image_, *home.variable, home.storage, access);
    }
    if (home.variable && IsArray(TypeOfHome(home, function_, graph_, info_)))
      access.array = access.variable;
    access.attribution = Attribution::kTyped;
    access.type = pointer.type;
  }

  // What a routine reaches from the first byte that it is passed. None if that may lie beyond the
  // struct, as a payload does that is copied with its header.
  std::optional<MemberPath> ReachOf(const RoutineCall& call, const Finding& first) {
    const Pointer& start = first.pointer;
    const DataType& type = *start.type;
    if (!type.has_members()) return first.member;
    const auto size = static_cast<int64_t>(type.size);
    const auto [step, rest] = call.length;
    if (call.bytes() && start.offset + rest <= size) {
      const MemberPath last = FindMember(type, {start.offset + rest - 1, start.stride});
      if (last.text == first.member.text) return first.member;
      return MemberPath{.offset = first.member.offset,
                        .is_indexed = true,
                        .spread = static_cast<uint16_t>(std::min<int64_t>(rest, kAnySpread))};
    }
    if (first.member.text.ends_with("[]") && (call.routine->is_for_strings || start.offset != 0)) {
      MemberPath array = first.member;
      array.is_indexed = true;
      return array;
    }
    const bool are_whole = step % type.size == 0 && (start.offset + rest) % size == 0;
    const bool may_be_array = step != 0 && start.offset == 0 && !call.routine->is_for_strings &&
                              neighbours_.IsInNeighbour({&type, size, type.size}, 0) &&
                              info_.HasArraysOf(type, function_.entry);
    if (!are_whole && !may_be_array) return std::nullopt;
    return MemberPath{.is_indexed = true, .spread = kAnySpread};
  }

  Access PassedAt(uint32_t i, const RoutineCall& call, size_t number, ArrayFinder& finder) {
    const Term pointer = call.pointers[number];
    const Routine::Work work = call.routine->work;
    const bool stores =
        number == 0 && (work == Routine::Work::kCopies || work == Routine::Work::kFills);
    Access access = {.attribution = Attribution::kNotInferred,
                     .storage = flow_.IsFrame(pointer.root) ? Storage::kStack : Storage::kUnknown,
                     .repeats = true};
    const std::optional<Finding> first = Choose(claims_.LeadsOf(pointer, i, stores), {}, true);
    std::optional<MemberPath> member = first ? ReachOf(call, *first) : std::nullopt;
    if (!first || !member) return access;
    Describe(first->pointer, access);
    access.member = *std::move(member);
    if (!first->pointer.home.variable) {
      ArrayFinder::Found found = finder.At(pointer, *first);
      const bool takes_several = !access.type->has_members() || access.member.spread == kAnySpread;
      if (found.is_array || takes_several) access.array = std::move(found.name);
    }
    return access;
  }

  Access AccessAt(uint32_t i) {
    const Term address = flow_.At(i).address;
    Access access = AccessOf(code_[i], image_, Attribution::kNotInferred);
    if (access.attribution == Attribution::kStackOperation) return access;
    access.use = uses_.UseAt(i);
    if (std::optional<Finding> finding = Find(i, access.use, true)) {
      Describe(finding->pointer, access);
      if (!finding->pointer.home.variable) {
        through_pointers_.emplace_back(
            i, Finding{finding->pointer, {.is_indexed = finding->member.is_indexed}});
      }
      access.member = std::move(finding->member);
      if (code_[i].memory.repeats && access.type->has_members()) {
        access.member = {.is_indexed = true, .spread = kAnySpread};
      }
    } else if (flow_.IsFrame(address.root)) {
      access.storage = Storage::kStack;
      if (!claims_.is_exhausted()) access.attribution = Attribution::kSpill;
    } else if (address.root == Term::kImage || address.root == Term::kThread) {
      NameGlobal(image_, address.offset,
                 address.root == Term::kImage ? Storage::kImage : Storage::kThread, access);
    } else if (IndexesImage(address) && image_.ObjectAt(address.offset, false).IsCompilers()) {
      NameGlobal(image_, address.offset, Storage::kImage, access);
    } else if (ObjectOfVtable(i)) {
      access.attribution = Attribution::kCompilerData;
    } else if (is_go_) {
      TypeRawAccess(image_, code_[i].address, access);
    }
    return access;
  }

  const FlowGraph& graph_;
  const std::span<const Instruction> code_;
  const FunctionInfo function_;
  const LoadedImage& image_;
  DataInfo& info_;
  const bool is_go_ = ConventionAt(image_, code_.front().address).is_go;
  ValueFlow flow_{graph_, image_};
  const GoRuntimeCalls go_calls_{graph_, flow_, image_, info_};
  ValueUses uses_{graph_, flow_};
  const std::vector<std::pair<uint32_t, RoutineCall>> routine_calls_ = FindRoutineCalls();
  const PointerHolders holders_{graph_, flow_, info_, uses_};
  const std::vector<bool>& wanted_ = uses_.in_addresses();
  Claims claims_{graph_, flow_, image_, info_};
  NeighbourJudge neighbours_{info_, function_.entry};
  std::vector<HeldValue> held_;
  std::vector<std::pair<uint32_t, Finding>> through_pointers_;  // Accesses of no known variable.
  bool has_left_a_struct_ = false;  // So some types depend on what `neighbours_` has seen.
  std::vector<std::vector<uint32_t>> merges_;  // Those that are wanted, by block.
  absl::flat_hash_set<uint32_t> conflicts_;    // Merges of things with nothing in common.
};

}  // namespace

FunctionAccesses InferAccesses(const DataInfo::Function& function, const LoadedImage& image,
                               DataInfo& info) {
  const FlowGraph graph(image, function.ranges);
  if (graph.instructions().empty()) return {};
  return Inference(graph, info.InfoOf(function), image, info).Accesses();
}

Access AccessOf(const Instruction& instruction, const LoadedImage& image, Attribution otherwise) {
  constexpr int64_t kStackGuard = 0x28;  // From the thread's pointer.
  const Instruction::Memory& memory = instruction.memory;
  if (!memory.is_accessed()) {
    return instruction.uses_stack ? Access{Attribution::kStackOperation, Storage::kStack}
                                  : Access{Attribution::kNoAccess};
  }
  Access access = {.attribution = otherwise,
                   .storage = memory.base == kRsp              ? Storage::kStack
                              : memory.space == Space::kThread ? Storage::kThread
                                                               : Storage::kUnknown,
                   .loads = memory.loads,
                   .stores = memory.stores,
                   .uses_stack = instruction.uses_stack,
                   .repeats = memory.repeats,
                   .use = {memory.bytes}};
  if (memory.base != kNoGpr || memory.scale != 0) return access;
  if (memory.space == Space::kImage) {
    NameGlobal(image, memory.displacement, Storage::kImage, access);
  } else if (memory.space == Space::kThread && memory.displacement < 0) {
    NameGlobal(image, memory.displacement + image.thread_bytes(), Storage::kThread, access);
  } else if (memory.space == Space::kThread) {
    access.attribution = memory.displacement == kStackGuard ? Attribution::kStackOperation
                                                            : Attribution::kCompilerData;
  }
  return access;
}

}  // namespace pmukit::internal
