#include "pmukit/common/binary/inline_index.h"

#include <dwarf.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::internal {
namespace {

constexpr int kDeepest = 1000;
constexpr int kMostReferences = 8;
constexpr int kMostScopes = 16;

const char* TextOf(Dwarf_Die& entry, int name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
}

const char* LinkageNameOf(Dwarf_Die& entry) {
  const char* const name = TextOf(entry, DW_AT_linkage_name);
  return name != nullptr ? name : TextOf(entry, DW_AT_MIPS_linkage_name);
}

Dwarf_Die DeclarationOf(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  for (int i = 0; i < kMostReferences; ++i) {
    if (dwarf_formref_die(dwarf_attr(&entry, DW_AT_abstract_origin, &attribute), &entry) ==
            nullptr &&
        dwarf_formref_die(dwarf_attr(&entry, DW_AT_specification, &attribute), &entry) == nullptr) {
      break;
    }
  }
  return entry;
}

bool IsScope(int tag) {
  return tag == DW_TAG_subprogram || tag == DW_TAG_namespace || tag == DW_TAG_class_type ||
         tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

// What a pointer points to is left in `type`.
bool Dereference(std::optional<Dwarf_Die>& type) {
  if (!type || dwarf_peel_type(&*type, &*type) != 0 || dwarf_tag(&*type) != DW_TAG_pointer_type)
    return false;
  type = TypeEntryOf(*type);
  return true;
}

// As `void* xmalloc(size_t)`, `inline double* doubles(size_t)` and `T* make<T>()` do. Neither a
// method such as `Node* Tree::Insert(int)` does, nor a function that the compiler chose to inline.
bool LooksLikeWrapper(Dwarf_Die call) {
  std::optional<Dwarf_Die> result = TypeEntryOf(call);
  if (!Dereference(result)) return false;
  bool is_method = false;
  bool is_template = false;
  bool takes_number = false;
  ForEachChild(DeclarationOf(call), [&](Dwarf_Die child, int tag) {
    is_template |= tag == DW_TAG_template_type_parameter;
    if (tag != DW_TAG_formal_parameter) return;
    is_method |= Has(child, DW_AT_artificial);
    std::optional<Dwarf_Die> type = TypeEntryOf(child);
    takes_number |= !Dereference(type);
  });
  std::optional<Dwarf_Die> function = ReferenceOf(call, DW_AT_abstract_origin);
  const bool is_declared_inline =
      function && NumberOf(*function, DW_AT_inline) == DW_INL_declared_inlined;
  return (!result && takes_number) || (!is_method && (is_template || is_declared_inline));
}

}  // namespace

InlineIndex::InlineIndex(Dwarf_Die unit, const LineTable& lines) : unit_{unit, 0}, lines_(lines) {
  AddFunctions(unit_, /*is_deep=*/false, functions_);
}

InlineIndex::Contents& InlineIndex::Open(Scope& scope) {
  if (scope.contents == nullptr) {
    auto contents = std::make_unique<Contents>();
    AddChildren(scope.entry, kNone, scope.depth, *contents);
    scope.contents = std::move(contents);
  }
  return *scope.contents;
}

// A call is added before those inside it, which so cover it.
void InlineIndex::AddChildren(Dwarf_Die& parent, int outer, int depth, Contents& contents) {
  if (depth == kDeepest) return;
  ForEachChild(parent, [&](Dwarf_Die& entry, int tag) {
    if (IsScope(tag)) return contents.inner.push_back({entry, depth + 1});
    int inner = outer;
    if (tag == DW_TAG_inlined_subroutine) {
      inner = static_cast<int>(contents.calls.size());
      contents.calls.push_back({entry, outer});
      ForEachRange(entry, [&](uint64_t start, uint64_t end) {
        contents.innermost.Map(start, end - start, inner);
      });
    }
    AddChildren(entry, inner, depth + 1, contents);
  });
}

void InlineIndex::AddFunctions(Scope& scope, bool is_deep, AddressSpace<Scope*>& functions) {
  for (Scope& inner : Open(scope).inner) {
    const int tag = dwarf_tag(&inner.entry);
    if (tag == DW_TAG_subprogram) {
      bool is_dropped = true;
      ForEachRange(inner.entry, [&](uint64_t start, uint64_t end) {
        functions.Map(start, end - start, &inner);
        is_dropped = false;
      });
      if (Dwarf_Addr end = 0; is_dropped && dwarf_highpc(&inner.entry, &end) == 0) {
        dropped_end_ = std::max(dropped_end_, end);
      }
    }
    if (tag == DW_TAG_namespace || (is_deep && dwarf_haschildren(&inner.entry) > 0)) {
      AddFunctions(inner, is_deep, functions);
    }
  }
}

const AddressSpace<InlineIndex::Scope*>& InlineIndex::all_functions() {
  if (!all_functions_) AddFunctions(unit_, /*is_deep=*/true, all_functions_.emplace());
  return *all_functions_;
}

uint64_t InlineIndex::dropped_end() {
  all_functions();
  return dropped_end_;
}

const InlineIndex::Contents* InlineIndex::FunctionAt(uint64_t address) {
  Scope* const* function = functions_.Find(address);
  // gcc puts the functions of a local class inside it.
  if (function == nullptr) function = all_functions().Find(address);
  return function != nullptr ? &Open(**function) : nullptr;
}

std::optional<Dwarf_Die> InlineIndex::ScopeAround(Dwarf_Die entry) {
  for (Scope* scope = &unit_;;) {
    std::vector<Scope>& inner = Open(*scope).inner;
    const auto after = std::ranges::upper_bound(inner, entry.addr, {},
                                                [](const Scope& one) { return one.entry.addr; });
    if (after == inner.begin()) return std::nullopt;
    if (std::prev(after)->entry.addr == entry.addr) {
      return scope != &unit_ ? std::optional(scope->entry) : std::nullopt;
    }
    scope = &*std::prev(after);
  }
}

// gcc gives no linkage name to lambdas, nor to other functions that are local to their file.
std::string InlineIndex::NameOf(Dwarf_Die entry, int levels) {
  if (const char* const name = LinkageNameOf(entry)) return Demangled(name);
  const char* const name = TextOf(entry, DW_AT_name);
  std::string own = name != nullptr                         ? name
                    : dwarf_tag(&entry) == DW_TAG_namespace ? "(anonymous namespace)"
                    : levels < kMostScopes                  ? "{unnamed}"
                                                            : "";
  entry = DeclarationOf(entry);
  if (Dwarf_Die unit; entry.cu != unit_.entry.cu && levels != 0 && !own.empty() &&
                      dwarf_diecu(&entry, &unit, nullptr, nullptr) != nullptr) {
    std::unique_ptr<InlineIndex>& other = others_[entry.cu];
    if (other == nullptr) other = std::make_unique<InlineIndex>(unit, lines_);
    return other->NameOf(entry, levels - 1);
  }
  if (own.empty() || levels == 0) return own;
  const std::optional<Dwarf_Die> scope = ScopeAround(entry);
  return scope ? NameOf(*scope, levels - 1) + "::" + own : own;
}

SourceLine InlineIndex::CallSiteOf(Dwarf_Die& entry) {
  const std::string* const path = lines_.FileAt(NumberOf(entry, DW_AT_call_file).value_or(-1));
  const auto line = static_cast<uint32_t>(NumberOf(entry, DW_AT_call_line).value_or(0));
  return path != nullptr && line != 0 ? SourceLine{*path, line} : SourceLine();
}

std::vector<InlinedCall> InlineIndex::At(uint64_t address) {
  std::vector<InlinedCall> found;
  const Contents* const function = FunctionAt(address);
  const int* const innermost = function != nullptr ? function->innermost.Find(address) : nullptr;
  for (int i = innermost != nullptr ? *innermost : kNone; i != kNone;
       i = function->calls[i].outer) {
    Dwarf_Die call = function->calls[i].entry;
    if (std::string name = NameOf(call, kMostScopes); !name.empty()) {
      found.push_back({std::move(name), CallSiteOf(call), LooksLikeWrapper(call)});
    }
  }
  return found;
}

}  // namespace pmukit::internal
