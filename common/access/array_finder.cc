#include "pmukit/common/access/array_finder.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "absl/container/flat_hash_set.h"

namespace pmukit::internal {
namespace {

using How = HeldValue::How;

constexpr int kDeepestSum = 6;
constexpr int kMostIndirections = 8;
constexpr int kMostSweeps = 16;
constexpr int kMostNamesGiven = 8;
constexpr size_t kMostMovesTried = 8;

// A pointer to a header is not one to the payload that follows it.
bool MayLeadTo(const DataType* pointee, const DataType& type) {
  if (pointee == nullptr || !ElementOf(*pointee).has_members()) return true;
  return Holds(*pointee, {&type, 0}) || Holds(type, {pointee, 0});
}

}  // namespace

ArrayFinder::ArrayFinder(const FlowGraph& graph, ValueFlow& flow, const PointerHolders& holders,
                         Claims& claims, const FunctionInfo& function,
                         std::span<const HeldValue> held, const LoadedImage& image, DataInfo& info)
    : graph_(graph),
      flow_(flow),
      holders_(holders),
      claims_(claims),
      function_(function),
      image_(image),
      info_(info) {
  for (const HeldValue& one : held) held_[one.term.root].push_back(&one);
}

ArrayFinder::Found ArrayFinder::At(Term address, const Finding& finding) {
  const DataType& type = *finding.pointer.type;
  const Source source = SourceOf(address.root);
  if (!source.is_named() || !MayLeadTo(source.pointee, type)) return {};
  const bool has_constant_index = address.offset != 0 && !type.has_members() &&
                                  source.pointee != nullptr && !source.pointee->has_members();
  return {names_[source.name],
          has_constant_index || ShowsArray(source, type, finding.member.is_indexed)};
}

// An index may also be one into an array among the type's members.
bool ArrayFinder::ShowsArray(const Source& source, const DataType& type,
                             bool is_member_indexed) const {
  const bool steps_over_objects =
      source.step != 0 && type.size != 0 && source.step % type.size == 0;
  return source.is_array || steps_over_objects || (source.is_indexed && !is_member_indexed);
}

ArrayFinder::Source ArrayFinder::SourceOf(uint32_t root) {
  if (const auto found = sources_.find(root); found != sources_.end()) return found->second;
  if (depth_ == kMostIndirections || work_ > most_work_) return {Source::Kind::kMixed};
  ++depth_;
  std::vector<Node> nodes = UnsolvedBehind(root);
  // Where the ways back disagree or end, as after `swap(now, next)`, a value goes by what holds it.
  size_t next = 0;
  for (int given = 0;; ++given) {
    for (const Node& node : nodes) {
      if (!node.is_fixed) sources_[node.root] = {};
    }
    int sweeps = 0;
    while (Sweep(nodes) && ++sweeps < kMostSweeps) {
    }
    for (const Node& node : nodes) {
      Source& source = sources_[node.root];
      if (sweeps == kMostSweeps || source.kind == Source::Kind::kUnset) {
        source.kind = sweeps == kMostSweeps ? Source::Kind::kMixed : Source::Kind::kNumber;
      }
    }
    Source holder;
    for (; next < nodes.size() && given < kMostNamesGiven && !holder.is_named(); ++next) {
      if (!sources_[nodes[next].root].is_named()) holder = ByHolder(nodes[next].root);
    }
    if (!holder.is_named()) break;
    Source& source = sources_[nodes[next - 1].root];
    holder.is_indexed = source.is_indexed;
    holder.step = source.step;
    source = holder;
    nodes[next - 1].is_fixed = true;
  }
  --depth_;
  return sources_[root];
}

// Each comes after those that it is made of, but for loops. It solves the leaves that it meets.
std::vector<ArrayFinder::Node> ArrayFinder::UnsolvedBehind(uint32_t root) {
  std::vector<Node> nodes;
  std::vector<std::pair<Node, size_t>> path;
  absl::flat_hash_set<uint32_t> seen;
  const auto visit = [&](uint32_t number) {
    if (sources_.contains(number) || !seen.insert(number).second) return;
    Node node = {number};
    const Root::Kind kind = flow_.terms()[number].kind;
    if (kind == Root::Kind::kSum || kind == Root::Kind::kProduct) {
      AddAddends(number, 1, 0, node.addends);
    } else {
      node.inputs = holders_.InputsOf(number);
    }
    if (!node.addends.empty() || !node.inputs.empty()) {
      path.emplace_back(std::move(node), 0);
      return;
    }
    // Its name may depend on itself, as in `p = *p`.
    sources_[number] = {Source::Kind::kPointer, kUnnamed + number};
    const Source leaf = OfLeaf(number);
    sources_[number] = leaf;
  };
  for (visit(root); !path.empty(); ++work_) {
    auto& [node, done] = path.back();
    const size_t i = done++;
    if (i < node.addends.size()) {
      if (node.addends[i].second != 0) visit(node.addends[i].first);
    } else if (i < node.inputs.size()) {
      visit(node.inputs[i].term.root);
    } else {
      nodes.push_back(std::move(node));
      path.pop_back();
    }
  }
  // The search for a leaf's name may have solved some.
  std::erase_if(nodes, [&](const Node& node) { return sources_.contains(node.root); });
  return nodes;
}

void ArrayFinder::AddAddends(uint32_t root, int sign, int depth, Addends& addends) {
  const Root one = flow_.terms()[root];
  if (one.kind == Root::Kind::kProduct && one.factor() != -1) {
    addends.emplace_back(root, 0);
  } else if (one.kind == Root::Kind::kProduct && depth < kDeepestSum) {
    AddAddends(one.a, -sign, depth + 1, addends);
  } else if (one.kind == Root::Kind::kSum && depth < kDeepestSum &&
             (depth == 0 || !held_.contains(root))) {
    for (const uint32_t part : {one.a, one.b}) AddAddends(part, sign, depth + 1, addends);
  } else {
    addends.emplace_back(root, sign);
  }
}

bool ArrayFinder::Sweep(std::span<const Node> nodes) {
  bool changed = false;
  for (const Node& node : nodes) {
    if (node.is_fixed) continue;
    const Source source = node.inputs.empty() ? OfSum(node) : OfChoice(node);
    changed |= std::exchange(sources_[node.root], source) != source;
  }
  work_ += nodes.size();
  return changed;
}

// A compiler may step one pointer through two arrays, and reach the second as `p + (b - a)`.
ArrayFinder::Source ArrayFinder::OfSum(const Node& node) {
  using enum Source::Kind;
  absl::InlinedVector<std::pair<Source, int>, 4> pointers;
  Source::Kind kind = kNumber;
  uint64_t step = 0;
  for (const auto& [root, sign] : node.addends) {
    const Source one = sign != 0 ? sources_[root] : Source{kNumber};
    step = std::max(step, one.kind == kNumber ? flow_.MultiplesOf(root).step : one.step);
    if (one.kind == kMixed || (one.kind == kUnset && kind != kMixed)) kind = one.kind;
    if (one.kind != kPointer) continue;
    const auto same =
        std::ranges::find(pointers, one.name, [](const auto& other) { return other.first.name; });
    (same != pointers.end() ? *same : pointers.emplace_back(one, 0)).second += sign;
  }
  pointers.erase(std::ranges::remove(pointers, 0, &std::pair<Source, int>::second).begin(),
                 pointers.end());
  Source sum = {kind};
  if (kind == kNumber && !pointers.empty()) {
    sum = pointers.size() == 1 && pointers[0].second == 1 ? pointers[0].first : Source{kMixed};
  }
  sum.is_indexed = true;
  sum.step = step;
  return sum;
}

ArrayFinder::Source ArrayFinder::OfChoice(const Node& node) {
  using enum Source::Kind;
  const Root root = flow_.terms()[node.root];
  Source all;
  for (const auto& [term, from] : node.inputs) {
    if (term.root == Term::kZero) continue;  // Null, or where a counter starts.
    const Source one = sources_[term.root];
    if (all.kind == kUnset) {
      std::tie(all.kind, all.name, all.pointee) = std::tie(one.kind, one.name, one.pointee);
    } else if (one.kind != kUnset && (one.kind != all.kind || one.name != all.name)) {
      std::tie(all.kind, all.name, all.pointee) = std::tuple(kMixed, 0, nullptr);
    }
    all.is_array |= one.is_array;
    all.is_indexed |= one.is_indexed;
    all.step = std::max(all.step, one.step);
    // A link to the next node of a list may have an offset too, but is no step.
    const Root::Kind kind = flow_.terms()[term.root].kind;
    const bool is_step =
        term.root == node.root ||
        (root.kind == Root::Kind::kMerge && kind != Root::Kind::kLoaded &&
         kind != Root::Kind::kResult && graph_.Dominates(graph_.blocks()[root.a].first, from));
    const Term first = node.inputs.front().term;
    const int64_t step = is_step                   ? term.offset
                         : term.root == first.root ? int64_t{term.offset} - first.offset
                                                   : 0;
    all.step = std::max<uint64_t>(all.step, std::abs(step));
  }
  // A counter must be known as one before the sums that it is part of.
  const auto is_constant = [](const ValueFlow::Input& one) { return one.term.root == Term::kZero; };
  if (all.kind == kUnset && std::ranges::any_of(node.inputs, is_constant) &&
      claims_.LeadsOf({node.root, 0}, 0).empty()) {
    all.kind = kNumber;
  }
  return all;
}

ArrayFinder::Source ArrayFinder::OfLeaf(uint32_t root) {
  if (root <= Term::kZero) return {Source::Kind::kNumber};
  const Source unnamed = {Source::Kind::kPointer, kUnnamed + root};
  if (root <= Term::kFrame || flow_.IsFrame(root)) return unnamed;
  if (const Source source = ByHolder(root); source.is_named()) return source;
  return claims_.LeadsOf({root, 0}, 0).empty() ? Source{Source::Kind::kNumber} : unnamed;
}

// What a value was taken from names it best. An inlined function's variables name it worst, since
// that function may serve many arrays.
ArrayFinder::Source ArrayFinder::ByHolder(uint32_t root) {
  const Root one = flow_.terms()[root];
  Source source;
  if (one.kind == Root::Kind::kLoaded) source = ByMove(one.a);
  if (const DataInfo::Method* const method = holders_.AccessorOf(root)) {
    source = ByAccessor(one.a, *method);
  }
  if (!source.is_named()) source = ByVariable(root, /*may_be_inlined=*/false);
  if (source.is_named()) return source;
  const std::span<const uint32_t> moves = holders_.MovesOf(root);
  uint32_t first = 0;
  for (const uint32_t move : moves.first(std::min(moves.size(), kMostMovesTried))) {
    if (source.is_named() && graph_.Dominates(first, move)) continue;
    const Source other = ByMove(move);
    if (!source.is_named()) std::tie(source, first) = std::pair(other, move);
    if (other.is_named() && other.name != source.name) return {};
  }
  return source.is_named() ? source : ByVariable(root, /*may_be_inlined=*/true);
}

ArrayFinder::Source ArrayFinder::ByVariable(uint32_t root, bool may_be_inlined) {
  const auto held = held_.find(root);
  if (held == held_.end() || flow_.IsFrame(root)) return {};
  const Root one = flow_.terms()[root];
  const bool is_merge = one.kind == Root::Kind::kMerge;
  const uint32_t start = is_merge ? graph_.blocks()[one.a].first : 0;
  std::ranges::stable_sort(held->second, {}, [&](const HeldValue* value) {
    const bool has_it_first = value->span.first <= start && start <= value->span.last;
    return std::tuple(function_.variables[value->variable].inlining, !has_it_first,
                      value->term.offset != 0, is_merge ? 0 : value->span.first, value->variable);
  });
  for (const HeldValue* const value : held->second) {
    ++work_;
    const FunctionInfo::Variable& variable = function_.variables[value->variable];
    if (variable.inlining != 0 && !may_be_inlined) break;
    const std::string name = NameOfVariable(value->variable);
    const DataType* const type = info_.Read(variable.type);
    if (value->how == How::kAddress) {
      if (!name.empty()) return Named(name, type, Wrapper::kNone);
      continue;
    }
    const PointerPath path = PathToPointer(*type, value->offset);
    if (path.is_whole || !name.empty()) {
      return Named(path.is_whole ? path.text : name + path.text, value->pointee, path.wrapper);
    }
  }
  return {};
}

ArrayFinder::Source ArrayFinder::ByMove(uint32_t instruction) {
  const Term address = flow_.At(instruction).address;
  if (const auto held = held_.find(address.root);
      flow_.IsFrame(address.root) && held != held_.end()) {
    for (const HeldValue* const value : held->second) {
      if (value->term != address || value->how != How::kAddressInFrame) continue;
      return Named(NameOfVariable(value->variable),
                   info_.Read(function_.variables[value->variable].type), Wrapper::kNone);
    }
  }
  const std::optional<Finding> finding = Find(address, instruction, {8, Use::As::kPointer});
  if (!finding || finding->member.pointer == nullptr || finding->member.is_vtable_pointer)
    return {};
  Source source = InObject(address, finding->pointer, finding->member.is_indexed);
  if (source.is_named()) source.pointee = info_.PointeeOf(*finding->member.pointer);
  return source;
}

// Without optimisation, `v[i]` is a call.
ArrayFinder::Source ArrayFinder::ByAccessor(uint32_t call, const DataInfo::Method& method) {
  const Term address = flow_.At(call).registers[kRdi];
  const std::optional<Finding> finding = Find(address, call, {});
  Source source;
  if (finding) {
    source = InObject(address, finding->pointer, finding->member.is_indexed);
  } else if (address.offset == 0) {
    source = InObject(address, {method.owner}, false);
  }
  source.is_array |= source.is_named() && method.name == "operator[]";
  return source;
}

ArrayFinder::Source ArrayFinder::InObject(Term address, const Pointer& object,
                                          bool is_member_indexed) {
  const PointerPath path = PathToPointer(*object.type, object.offset);
  if (path.is_whole) return Named(path.text, nullptr, path.wrapper);
  std::string name;
  bool is_element = false;
  if (const std::optional<uint64_t> variable = object.home.variable) {
    const bool is_local = object.home.storage == Access::Storage::kStack;
    const bool is_thread_local = object.home.storage == Access::Storage::kThread;
    name =
        is_local ? NameOfVariable(*variable) : image_.ObjectAt(*variable, is_thread_local).Name();
    is_element = TypeOfHome(object.home, function_, graph_, info_).kind == DataType::Kind::kArray;
  } else if (const Source outer = SourceOf(address.root);
             outer.is_named() && MayLeadTo(outer.pointee, *object.type)) {
    name = names_[outer.name];
    is_element = ShowsArray(outer, *object.type, is_member_indexed) ||
                 static_cast<uint64_t>(address.offset) >= object.type->size;
  }
  if (name.empty()) return {};
  return Named(name + (is_element ? "[]" : "") + path.text, nullptr, path.wrapper);
}

ArrayFinder::Source ArrayFinder::Named(const std::string& name, const DataType* pointee,
                                       Wrapper wrapper) {
  if (name.empty()) return {};
  const auto [number, is_new] = numbers_of_names_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(name);
  return {Source::Kind::kPointer, number->second, pointee,
          wrapper == Wrapper::kOwner || wrapper == Wrapper::kView};
}

std::optional<Finding> ArrayFinder::Find(Term address, uint32_t instruction, const Use& use) {
  const Instruction::Memory& memory = graph_.instructions()[instruction].memory;
  return ChooseForAccess(claims_.LeadsOf(address, instruction, memory.stores && !memory.loads), use,
                         /*wants_text=*/false, [](const Pointer&) { return false; });
}

// Those of the compiler and its library, such as `__first`, mean nothing to a program's author.
std::string ArrayFinder::NameOfVariable(uint32_t number) {
  const std::string name = info_.NameOf(function_.variables[number]);
  if (info_.IsRustsOwn(function_.variables[number])) return "";
  if (name.starts_with('&')) return name.substr(1);  // Go has moved it to the heap.
  return name.starts_with("__") || name.starts_with('~') || name.starts_with('.') ||
                 name == "this" || name == "self"
             ? ""
             : name;
}

}  // namespace pmukit::internal
