#include "pmukit/common/binary/inline_index.h"

#include <dwarf.h>

#include <string>

#include "pmukit/common/binary/demangle.h"

namespace pmukit::internal {
namespace {

constexpr int kDeepest = 1000;

std::string NameOf(Dwarf_Die& entry) {
  for (const int name : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name}) {
    Dwarf_Attribute attribute;
    if (const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute))) {
      return Demangled(text);
    }
  }
  return "";
}

}  // namespace

InlineIndex::InlineIndex(Dwarf_Die unit) : unit_(unit) { AddChildren(unit, kNone, 0); }

// A call is added before those inside it, which so cover it.
void InlineIndex::AddChildren(Dwarf_Die& parent, int outer, int depth) {
  Dwarf_Die entry;
  if (depth == kDeepest || dwarf_child(&parent, &entry) != 0) return;
  do {
    int inner = outer;
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_subprogram) {
      inner = kDropped;
      ForEachRange(entry, [&](uint64_t, uint64_t) { inner = kNone; });
    } else if (tag == DW_TAG_inlined_subroutine && outer != kDropped) {
      inner = static_cast<int>(calls_.size());
      calls_.push_back({entry, outer});
      ForEachRange(
          entry, [&](uint64_t start, uint64_t end) { innermost_.Map(start, end - start, inner); });
    }
    AddChildren(entry, inner, depth + 1);
  } while (dwarf_siblingof(&entry, &entry) == 0);
}

SourceLine InlineIndex::CallSiteOf(Dwarf_Die& entry) {
  Dwarf_Attribute attribute;
  Dwarf_Word file = 0;
  Dwarf_Word line = 0;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr(&entry, DW_AT_call_file, &attribute), &file) != 0 ||
      dwarf_formudata(dwarf_attr(&entry, DW_AT_call_line, &attribute), &line) != 0 || line == 0 ||
      dwarf_getsrcfiles(&unit_, &files, nullptr) != 0) {
    return {};
  }
  const char* const path = dwarf_filesrc(files, file, nullptr, nullptr);
  return path != nullptr ? SourceLine{path, static_cast<uint32_t>(line)} : SourceLine();
}

std::vector<InlinedCall> InlineIndex::At(uint64_t address) {
  std::vector<InlinedCall> found;
  const int* const innermost = innermost_.Find(address);
  for (int i = innermost != nullptr ? *innermost : kNone; i != kNone; i = calls_[i].outer) {
    if (std::string name = NameOf(calls_[i].entry); !name.empty()) {
      found.push_back({std::move(name), CallSiteOf(calls_[i].entry)});
    }
  }
  return found;
}

}  // namespace pmukit::internal
