#include "pmukit/common/binary/scope_index.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/strings/match.h"
#include "pmukit/common/binary/dwarf_entry.h"
#include "pmukit/common/binary/inline_index.h"

namespace pmukit::internal {
namespace {

constexpr int kDeepestScope = 64;

std::string_view ScopeNameOf(Dwarf_Die entry, int tag) {
  const std::string_view name = NameOf(entry);
  return !name.empty() ? name : tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
}

bool IsWorthListing(Dwarf_Die& entry, int tag) {
  return IsRecord(tag) || tag == DW_TAG_namespace || tag == DW_TAG_typedef ||
         tag == DW_TAG_lexical_block ||
         (tag == DW_TAG_subprogram && !Has(entry, DW_AT_declaration)) ||
         (tag == DW_TAG_variable && Has(entry, DW_AT_location));
}

std::optional<ScopeIndex::Address> AddressOf(Dwarf_Die variable) {
  Dwarf_Attribute location;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&variable, DW_AT_location, &location), &steps, &count) != 0 ||
      count == 0 || count > 2) {
    return std::nullopt;
  }
  const uint8_t first = steps[0].atom;
  const uint8_t last = steps[count - 1].atom;
  const bool is_thread_local = last == DW_OP_form_tls_address || last == DW_OP_GNU_push_tls_address;
  Dwarf_Addr value = steps[0].number;
  if (Dwarf_Attribute indexed; first == DW_OP_addrx || first == DW_OP_constx) {
    if (dwarf_getlocation_attr(&location, steps, &indexed) != 0 ||
        (dwarf_formaddr(&indexed, &value) != 0 && dwarf_formudata(&indexed, &value) != 0)) {
      return std::nullopt;
    }
  }
  if (!is_thread_local && last != DW_OP_addr && last != DW_OP_addrx) return std::nullopt;
  return ScopeIndex::Address{value, is_thread_local};
}

// Such as vector<T>, SmallVector<T, 4>, span<T> or Rust's Vec<T>.
bool IsNamedAsArray(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return name == "Vec" || absl::EndsWithIgnoreCase(name, "vector") ||
         absl::EndsWithIgnoreCase(name, "span");
}

}  // namespace

ScopeIndex::ScopeIndex(Dwarf* dwarf, SpareThreads& threads) : threads_(threads) {
  ForEachUnit(dwarf, [&](Dwarf_Die& entry) {
    Unit& unit = units_.emplace_back(Unit{entry});
    root_.entries.push_back(entry);
    scopes_.try_emplace(entry.cu);
    ForEachRange(entry,
                 [&](uint64_t start, uint64_t end) { by_address_.Map(start, end - start, &unit); });
  });
}

const ScopeIndex::Scope& ScopeIndex::ScopeOf(const Dwarf_Die& entry) {
  const auto listed = scopes_.find(entry.cu);
  Scopes& of_unit = listed != scopes_.end() ? listed->second : scopes_[entry.cu];
  const auto [found, is_new] = of_unit.try_emplace(entry.addr);
  Scope& scope = found->second;
  if (!is_new) return scope;
  std::vector<Child>& children = scope.children;
  ForEachChild(entry, [&](Dwarf_Die& child, int tag) {
    if (!children.empty() && children.back().end == nullptr) children.back().end = child.addr;
    if (IsWorthListing(child, tag)) children.push_back({child, tag, nullptr});
    scope.has_types |= tag == DW_TAG_base_type || tag == DW_TAG_pointer_type || IsRecord(tag) ||
                       tag == DW_TAG_imported_unit;
  });
  children.shrink_to_fit();
  return scope;
}

void ScopeIndex::Walk(const Dwarf_Die& scope, bool is_deep, int depth, auto& visit) {
  if (depth == kDeepestScope) return;
  for (const Child& child : ChildrenOf(scope)) {
    visit(child);
    if (child.tag == DW_TAG_namespace ||
        (is_deep && child.tag != DW_TAG_typedef && child.tag != DW_TAG_variable)) {
      Walk(child.entry, is_deep, depth + 1, visit);
    }
  }
}

const ScopeIndex::Contents& ScopeIndex::ContentsOf(Unit& unit, bool is_deep) {
  std::unique_ptr<Contents>& contents = is_deep ? unit.deep : unit.shallow;
  if (contents) return *contents;
  contents = std::make_unique<Contents>();
  auto add = [&](Child child) {
    if (child.tag == DW_TAG_variable) {
      if (const std::optional<Address> address = AddressOf(child.entry)) {
        contents->variables.try_emplace({address->value, address->is_thread_local}, child.entry);
      }
    } else if (child.tag == DW_TAG_subprogram &&
               (Has(child.entry, DW_AT_low_pc) || Has(child.entry, DW_AT_ranges))) {
      ForEachRange(child.entry, [&](uint64_t start, uint64_t end) {
        contents->functions.Map(start, end - start, child.entry);
      });
    }
  };
  Walk(unit.entry, is_deep, 0, add);
  return *contents;
}

std::optional<Dwarf_Die> ScopeIndex::UnitAt(uint64_t address) const {
  Unit* const* const unit = by_address_.Find(address);
  return unit != nullptr ? std::optional((*unit)->entry) : std::nullopt;
}

std::optional<Dwarf_Die> ScopeIndex::FunctionAt(uint64_t address) {
  Unit* const* const unit = by_address_.Find(address);
  if (unit == nullptr) return std::nullopt;
  const Dwarf_Die* function = ContentsOf(**unit, false).functions.Find(address);
  // gcc puts the functions of a local class inside it.
  if (function == nullptr) function = ContentsOf(**unit, true).functions.Find(address);
  if (function == nullptr) return std::nullopt;
  // After link-time optimisation, the types are in the unit that the function came from.
  const Dwarf_Die origin = ReferenceOf(*function, DW_AT_abstract_origin).value_or(*function);
  Dwarf_Die top = origin;
  if (dwarf_diecu(&top, &top, nullptr, nullptr) == nullptr) return std::nullopt;
  bool has_types = false;
  auto look = [&](const Child& child) {
    has_types = has_types || (child.tag == DW_TAG_namespace && ScopeOf(child.entry).has_types);
  };
  if (!ScopeOf(top).has_types) Walk(top, false, 0, look);
  return has_types || ScopeOf(top).has_types ? std::optional(*function) : std::nullopt;
}

std::optional<Dwarf_Die> ScopeIndex::VariableAt(Address address, std::optional<uint64_t> used_at) {
  const auto find = [&](const Variables& variables) {
    const auto found = variables.find({address.value, address.is_thread_local});
    return found != variables.end() ? std::optional(found->second) : std::nullopt;
  };
  Unit* const* const near = used_at ? by_address_.Find(*used_at) : nullptr;
  if (near != nullptr) {
    if (const auto found = find(ContentsOf(**near, false).variables)) return found;
  }
  if (!all_variables_) {
    ReadAllUnits();
    all_variables_.emplace();
    for (Unit& unit : units_) {
      const Variables& some = ContentsOf(unit, false).variables;
      all_variables_->insert(some.begin(), some.end());
    }
  }
  if (const auto found = find(*all_variables_)) return found;
  return near != nullptr ? find(ContentsOf(**near, true).variables) : std::nullopt;
}

ScopeIndex::Path ScopeIndex::PathOf(Dwarf_Die entry) {
  entry = ReferenceOf(entry, DW_AT_specification).value_or(entry);
  Path path;
  Dwarf_Die scope;
  if (dwarf_diecu(&entry, &scope, nullptr, nullptr) == nullptr) return {"{unnamed}"};
  for (int depth = 0; depth < kDeepestScope; ++depth) {
    const std::vector<Child>& children = ChildrenOf(scope);
    const auto after = std::ranges::lower_bound(children, entry.addr, {},
                                                [](const Child& one) { return one.entry.addr; });
    if (after == children.begin()) break;
    const Child& outer = *std::prev(after);
    if (outer.end != nullptr && outer.end <= entry.addr) break;
    scope = outer.entry;
    if (outer.tag == DW_TAG_lexical_block) continue;
    path.push_back(ScopeNameOf(ReferenceOf(scope, DW_AT_signature).value_or(scope), outer.tag));
  }
  path.push_back(ScopeNameOf(entry, dwarf_tag(&entry)));
  return path;
}

void ScopeIndex::ReadAllUnits() {
  threads_.Run(units_.size(), [&](size_t i) { ContentsOf(units_[i], false); });
}

void ScopeIndex::List(Name& name) {
  if (std::exchange(name.is_listed, true)) return;
  if (&name == &root_) ReadAllUnits();
  const auto inner_of = [](Name& outer, std::string_view text) -> Name& {
    std::unique_ptr<Name>& inner = outer.inner[text];
    if (inner == nullptr) inner = std::make_unique<Name>();
    return *inner;
  };
  for (const Dwarf_Die& scope : std::vector(name.entries)) {
    for (Child child : ChildrenOf(scope)) {
      if (!IsRecord(child.tag) && child.tag != DW_TAG_namespace && child.tag != DW_TAG_typedef) {
        continue;
      }
      Name* own = &root_;
      if (&name == &root_ && Has(child.entry, DW_AT_specification)) {
        for (const std::string_view step : PathOf(child.entry)) own = &inner_of(*own, step);
      } else {
        own = &inner_of(name, ScopeNameOf(child.entry, child.tag));
      }
      own->entries.push_back(child.entry);
    }
  }
}

std::span<const Dwarf_Die> ScopeIndex::Named(const Path& path) {
  if (path.empty() || path.size() > kDeepestScope) return {};
  Name* name = &root_;
  for (const std::string_view step : path) {
    List(*name);
    const auto inner = name->inner.find(step);
    if (inner == name->inner.end()) return {};
    name = inner->second.get();
  }
  return name->entries;
}

bool ScopeIndex::HasRoomAround(Dwarf_Die record, int64_t offset) {
  const auto [rooms, is_new] = rooms_.try_emplace(record.cu);
  auto add = [&found = rooms->second](Child child) {
    if (!IsRecord(child.tag)) return;
    const auto size = static_cast<uint32_t>(NumberOf(child.entry, DW_AT_byte_size).value_or(0));
    ForEachChild(child.entry, [&](Dwarf_Die& member, int tag) {
      if (tag != DW_TAG_member && tag != DW_TAG_inheritance) return;
      std::optional<Dwarf_Die> type = TypeEntryOf(member);
      if (!type || dwarf_peel_type(&*type, &*type) != 0 || !IsRecord(dwarf_tag(&*type))) return;
      const int64_t start =
          static_cast<uint32_t>(NumberOf(member, DW_AT_data_member_location).value_or(0));
      Room& room = found[type->addr];
      // A class may also have derived ones that this unit does not describe.
      room = {std::min(room.first, -start),
              std::max(room.end, tag == DW_TAG_inheritance ? INT64_MAX : size - start)};
    });
  };
  if (Dwarf_Die unit; is_new && dwarf_diecu(&record, &unit, nullptr, nullptr) != nullptr) {
    Walk(unit, false, 0, add);
  }
  const auto room = rooms->second.find(record.addr);
  return room != rooms->second.end() && room->second.first <= offset && offset < room->second.end;
}

bool ScopeIndex::HasArraysOf(Dwarf_Die record) {
  const auto [elements, is_new] = elements_.try_emplace(record.cu);
  const auto add = [&found = elements->second](std::optional<Dwarf_Die> type) {
    if (type && dwarf_peel_type(&*type, &*type) == 0) found.insert(type->addr);
  };
  const auto add_arrays = [&](Dwarf_Die& entry, int tag) {
    if (tag == DW_TAG_array_type) add(TypeEntryOf(entry));
  };
  auto add_containers = [&](Child child) {
    if (child.tag == DW_TAG_namespace) ForEachChild(child.entry, add_arrays);
    if (!IsRecord(child.tag)) return;
    const bool is_container = IsNamedAsArray(NameOf(child.entry));
    ForEachChild(child.entry, [&](Dwarf_Die& entry, int tag) {
      if (is_container && tag == DW_TAG_template_type_parameter) add(TypeEntryOf(entry));
      if (tag != DW_TAG_member || NameOf(entry) != "data_ptr") return;  // That of a slice in Rust.
      if (const std::optional<Dwarf_Die> pointer = TypeEntryOf(entry)) add(TypeEntryOf(*pointer));
    });
  };
  if (Dwarf_Die unit; is_new && dwarf_diecu(&record, &unit, nullptr, nullptr) != nullptr) {
    ForEachChild(unit, add_arrays);
    Walk(unit, false, 0, add_containers);
  }
  return elements->second.contains(record.addr);
}

}  // namespace pmukit::internal
