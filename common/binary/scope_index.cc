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

// In Go and after link-time optimisation, the types themselves may all lie in another unit.
bool HasTypedVariable(Dwarf_Die function) {
  bool found = false;
  ForEachChild(function, [&](Dwarf_Die& child, int tag) {
    found =
        found || ((tag == DW_TAG_formal_parameter || tag == DW_TAG_variable) && TypeEntryOf(child));
  });
  return found;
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
  if (Dwarf_Attribute indexed;
      IsIndexedAddress(first) || first == DW_OP_constx || first == DW_OP_GNU_const_index) {
    if (dwarf_getlocation_attr(&location, steps, &indexed) != 0 ||
        (dwarf_formaddr(&indexed, &value) != 0 && dwarf_formudata(&indexed, &value) != 0)) {
      return std::nullopt;
    }
  }
  if (!is_thread_local && last != DW_OP_addr && !IsIndexedAddress(last)) return std::nullopt;
  return ScopeIndex::Address{value, is_thread_local};
}

// Without typedefs and qualifiers, and in its own unit if it has one.
std::optional<Dwarf_Die> Peeled(std::optional<Dwarf_Die> type) {
  if (!type || dwarf_peel_type(&*type, &*type) != 0) return std::nullopt;
  return ReferenceOf(*type, DW_AT_signature).value_or(*type);
}

// Such as vector<T>, SmallVector<T, 4>, span<T> or Rust's Vec<T>.
bool IsNamedAsArray(std::string_view name) {
  name = name.substr(0, name.find('<'));
  return name == "Vec" || absl::EndsWithIgnoreCase(name, "vector") ||
         absl::EndsWithIgnoreCase(name, "span");
}

}  // namespace

ScopeIndex::ScopeIndex(Dwarf* dwarf, SplitUnits& split, SpareThreads& threads)
    : split_(split), threads_(threads) {
  ForEachUnit(dwarf, [&](Dwarf_Die& entry) {
    Unit& unit = units_.emplace_back(Unit{entry});
    partial_.AddImportsOf(entry);
    ForEachRange(entry,
                 [&](uint64_t start, uint64_t end) { by_address_.Map(start, end - start, &unit); });
  });
}

const std::vector<ScopeIndex::Child>& ScopeIndex::ChildrenOf(const Dwarf_Die& scope) {
  const auto listed = scopes_.find(scope.cu);
  Scopes& of_unit = listed != scopes_.end() ? listed->second : scopes_[scope.cu];
  const auto [found, is_new] = of_unit.try_emplace(scope.addr);
  std::vector<Child>& children = found->second;
  if (!is_new) return children;
  ForEachChild(scope, [&](Dwarf_Die& child, int tag) {
    if (!children.empty() && children.back().end == nullptr) children.back().end = child.addr;
    if (IsWorthListing(child, tag)) children.push_back({child, tag, nullptr});
  });
  children.shrink_to_fit();
  return children;
}

Dwarf_Die ScopeIndex::WholeOf(Unit& unit) {
  if (!unit.whole) {
    unit.whole = split_.EntriesOf(unit.entry).value_or(unit.entry);
    scopes_.try_emplace(unit.whole->cu);
  }
  return *unit.whole;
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
  Walk(WholeOf(unit), is_deep, 0, add);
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
  return HasTypes(origin) ? std::optional(*function) : std::nullopt;
}

// Older versions give a descriptor's address, and newer ones its offset.
std::optional<Dwarf_Die> ScopeIndex::GoTypeAt(uint64_t address, uint64_t first) {
  constexpr int kRuntimeType = 0x2904;  // DW_AT_go_runtime_type
  if (!go_types_) {
    std::vector<std::pair<uint64_t, Dwarf_Die>> types;
    for (const Unit& unit : units_) {
      if (LanguageOf(unit.entry) != Language::kGo) continue;
      ForEachChild(unit.entry, [&](Dwarf_Die& entry, int) {
        Dwarf_Attribute attribute;
        Dwarf_Addr place = 0;
        if (dwarf_formaddr(dwarf_attr(&entry, kRuntimeType, &attribute), &place) == 0 &&
            place != 0) {
          types.emplace_back(place, entry);
        }
      });
    }
    const bool has_offsets =
        std::ranges::any_of(types, [&](const auto& one) { return one.first < first; });
    go_types_.emplace();
    for (const auto& [place, entry] : types)
      go_types_->try_emplace(place + (has_offsets ? first : 0), entry);
  }
  const auto found = go_types_->find(address);
  return found != go_types_->end() ? std::optional(found->second) : std::nullopt;
}

bool ScopeIndex::HasTypes(Dwarf_Die entry) {
  if (dwarf_diecu(&entry, &entry, nullptr, nullptr) == nullptr) return false;
  const auto [found, is_new] = has_types_.try_emplace(entry.cu);
  if (!is_new) return found->second;
  const Language language = LanguageOf(entry);
  bool has_types = language == Language::kGo;
  auto look = [&](Child child) {
    has_types = has_types || (IsRecord(child.tag) && Has(child.entry, DW_AT_byte_size)) ||
                TypeEntryOf(child.entry) ||
                (child.tag == DW_TAG_subprogram && HasTypedVariable(child.entry));
  };
  if (language != Language::kAssembler) Walk(entry, false, 0, look);
  return found->second = has_types;
}

Language ScopeIndex::LanguageOf(Dwarf_Die entry) {
  return internal::LanguageOf(partial_.ImporterOf(entry).value_or(entry));
}

std::string_view ScopeIndex::ScopeNameOf(Dwarf_Die entry, int tag) {
  const std::string_view name = NameOf(entry);
  if (name.empty()) return tag == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
  return IsRecord(tag) && LacksArguments(entry) && LanguageOf(entry) != Language::kRust
             ? template_names_.Of(entry)
             : name;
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
    // dwz shares a thread-local variable that has one offset in several binaries.
    auto add = [&](Child child) {
      const auto own = child.tag == DW_TAG_variable ? AddressOf(child.entry) : std::nullopt;
      if (own) all_variables_->try_emplace({own->value, own->is_thread_local}, child.entry);
    };
    for (const Dwarf_Die& unit : partial_.all()) Walk(unit, false, 0, add);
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
  for (Unit& unit : units_) WholeOf(unit);
  threads_.Run(units_.size(), [&](size_t i) { ContentsOf(units_[i], false); });
}

// Types may also lie in dwz's shared file, and in units of their own beside a split one.
void ScopeIndex::ListRoots() {
  absl::flat_hash_set<const Dwarf*> files;
  for (Unit& unit : units_) {
    files.insert(dwarf_cu_getdwarf(unit.entry.cu));
    root_.entries.push_back(WholeOf(unit));
  }
  for (const Dwarf_Die& unit : partial_.all()) {
    if (!files.contains(dwarf_cu_getdwarf(unit.cu))) root_.entries.push_back(unit);
  }
  for (Unit& unit : units_) {
    Dwarf* const file = dwarf_cu_getdwarf(WholeOf(unit).cu);
    if (!files.insert(file).second) continue;
    ForEachUnit(file, [&](Dwarf_Die& entry) {
      if (dwarf_tag(&entry) == DW_TAG_type_unit) root_.entries.push_back(entry);
    });
  }
}

void ScopeIndex::List(Name& name) {
  if (std::exchange(name.is_listed, true)) return;
  if (&name == &root_) {
    ReadAllUnits();
    ListRoots();
  }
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

// After dwz, they are the parts of the unit that the type lay in before.
std::vector<Dwarf_Die> ScopeIndex::UnitsAround(Dwarf_Die record, Dwarf_Die user) {
  std::vector<Dwarf_Die> units;
  for (Dwarf_Die entry : {user, partial_.ImporterOf(record).value_or(record)}) {
    if (dwarf_diecu(&entry, &entry, nullptr, nullptr) == nullptr) continue;
    std::ranges::copy(partial_.WithImports(entry), std::back_inserter(units));
    if (std::ranges::count(units, record.cu, &Dwarf_Die::cu) != 0) break;
  }
  return units;
}

bool ScopeIndex::HasRoomAround(Dwarf_Die record, int64_t offset, Dwarf_Die user) {
  return std::ranges::any_of(UnitsAround(record, user), [&](Dwarf_Die unit) {
    const Rooms& rooms = RoomsIn(unit);
    const auto room = rooms.find(record.addr);
    return room != rooms.end() && room->second.first <= offset && offset < room->second.end;
  });
}

bool ScopeIndex::HasArraysOf(Dwarf_Die record, Dwarf_Die user) {
  return std::ranges::any_of(UnitsAround(record, user), [&](Dwarf_Die unit) {
    return ElementsIn(unit).contains(record.addr);
  });
}

const ScopeIndex::Rooms& ScopeIndex::RoomsIn(Dwarf_Die unit) {
  const auto [rooms, is_new] = rooms_.try_emplace(unit.cu);
  auto add = [&found = rooms->second](Child child) {
    if (!IsRecord(child.tag)) return;
    const auto size = static_cast<uint32_t>(NumberOf(child.entry, DW_AT_byte_size).value_or(0));
    ForEachChild(child.entry, [&](Dwarf_Die& member, int tag) {
      if (tag != DW_TAG_member && tag != DW_TAG_inheritance) return;
      std::optional<Dwarf_Die> type = Peeled(TypeEntryOf(member));
      if (!type || !IsRecord(dwarf_tag(&*type))) return;
      const int64_t start =
          static_cast<uint32_t>(NumberOf(member, DW_AT_data_member_location).value_or(0));
      Room& room = found[type->addr];
      // A class may also have derived ones that this unit does not describe.
      room = {std::min(room.first, -start),
              std::max(room.end, tag == DW_TAG_inheritance ? INT64_MAX : size - start)};
    });
  };
  if (is_new) Walk(unit, false, 0, add);
  return rooms->second;
}

const ScopeIndex::Elements& ScopeIndex::ElementsIn(Dwarf_Die unit) {
  const auto [elements, is_new] = elements_.try_emplace(unit.cu);
  const auto add = [&found = elements->second](std::optional<Dwarf_Die> type) {
    if (const std::optional<Dwarf_Die> plain = Peeled(type)) found.insert(plain->addr);
  };
  const auto add_arrays = [&](Dwarf_Die& entry, int tag) {
    if (tag == DW_TAG_array_type) add(TypeEntryOf(entry));
  };
  const bool is_go = LanguageOf(unit) == Language::kGo;
  auto add_containers = [&](Child child) {
    if (child.tag == DW_TAG_namespace) ForEachChild(child.entry, add_arrays);
    if (!IsRecord(child.tag)) return;
    const bool is_container = IsNamedAsArray(NameOf(child.entry));
    ForEachChild(child.entry, [&](Dwarf_Die& entry, int tag) {
      if (is_container && tag == DW_TAG_template_type_parameter) add(TypeEntryOf(entry));
      // The pointer of a slice, in Rust or in Go.
      if (tag != DW_TAG_member || NameOf(entry) != (is_go ? "array" : "data_ptr")) return;
      if (const std::optional<Dwarf_Die> pointer = TypeEntryOf(entry)) add(TypeEntryOf(*pointer));
    });
  };
  if (is_new) {
    ForEachChild(unit, add_arrays);
    Walk(unit, false, 0, add_containers);
  }
  return elements->second;
}

}  // namespace pmukit::internal
