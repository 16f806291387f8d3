#include "pmukit/common/binary/inline_index.h"

#include <dwarf.h>

#include <algorithm>
#include <optional>
#include <string>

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

InlineIndex::InlineIndex(Dwarf_Die unit, const LineTable& lines) : unit_(unit.cu), lines_(lines) {
  AddChildren(unit, kNone, kNone, 0);
}

// A call is added before those inside it, which so cover it.
void InlineIndex::AddChildren(Dwarf_Die& parent, int outer, int scope, int depth) {
  Dwarf_Die entry;
  if (depth == kDeepest || dwarf_child(&parent, &entry) != 0) return;
  do {
    int inner = outer;
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_subprogram) {
      inner = kDropped;
      ForEachRange(entry, [&](uint64_t, uint64_t) { inner = kNone; });
      if (Dwarf_Addr end = 0; inner == kDropped && dwarf_highpc(&entry, &end) == 0) {
        dropped_end_ = std::max(dropped_end_, end);
      }
    } else if (tag == DW_TAG_inlined_subroutine && outer != kDropped) {
      inner = static_cast<int>(calls_.size());
      calls_.push_back({entry, outer});
      ForEachRange(
          entry, [&](uint64_t start, uint64_t end) { innermost_.Map(start, end - start, inner); });
    }
    if (IsScope(tag)) scopes_.push_back({entry, scope});
    AddChildren(entry, inner, IsScope(tag) ? static_cast<int>(scopes_.size()) - 1 : scope,
                depth + 1);
  } while (dwarf_siblingof(&entry, &entry) == 0);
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
  if (Dwarf_Die unit; entry.cu != unit_ && levels != 0 && !own.empty() &&
                      dwarf_diecu(&entry, &unit, nullptr, nullptr) != nullptr) {
    std::unique_ptr<InlineIndex>& other = others_[entry.cu];
    if (other == nullptr) other = std::make_unique<InlineIndex>(unit, lines_);
    return other->NameOf(entry, levels - 1);
  }
  const auto found = std::ranges::lower_bound(scopes_, entry.addr, {},
                                              [](const Scope& one) { return one.entry.addr; });
  if (own.empty() || levels == 0 || found == scopes_.end() || found->entry.addr != entry.addr ||
      found->outer == kNone) {
    return own;
  }
  return NameOf(scopes_[found->outer].entry, levels - 1) + "::" + own;
}

SourceLine InlineIndex::CallSiteOf(Dwarf_Die& entry) {
  const std::string* const path = lines_.FileAt(NumberOf(entry, DW_AT_call_file).value_or(-1));
  const auto line = static_cast<uint32_t>(NumberOf(entry, DW_AT_call_line).value_or(0));
  return path != nullptr && line != 0 ? SourceLine{*path, line} : SourceLine();
}

std::vector<InlinedCall> InlineIndex::At(uint64_t address) {
  std::vector<InlinedCall> found;
  const int* const innermost = innermost_.Find(address);
  for (int i = innermost != nullptr ? *innermost : kNone; i != kNone; i = calls_[i].outer) {
    if (std::string name = NameOf(calls_[i].entry, kMostScopes); !name.empty()) {
      found.push_back(
          {std::move(name), CallSiteOf(calls_[i].entry), LooksLikeWrapper(calls_[i].entry)});
    }
  }
  return found;
}

}  // namespace pmukit::internal
