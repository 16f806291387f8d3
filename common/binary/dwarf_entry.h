#ifndef PMUKIT_COMMON_BINARY_DWARF_ENTRY_H_
#define PMUKIT_COMMON_BINARY_DWARF_ENTRY_H_

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>
#include <string_view>

// The attributes and children of one entry of DWARF.
namespace pmukit::internal {

// Its own, or that of the entry that it completes. It is empty if there is none.
inline std::string_view NameOf(Dwarf_Die entry) {
  const char* const name = dwarf_diename(&entry);
  return name != nullptr ? name : "";
}

inline bool Has(Dwarf_Die& entry, int name) { return dwarf_hasattr(&entry, name) != 0; }

inline std::optional<uint64_t> NumberOf(Dwarf_Die& entry, int name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr(&entry, name, &attribute), &number) != 0) return std::nullopt;
  return number;
}

inline std::optional<Dwarf_Die> ReferenceOf(Dwarf_Die entry, int name) {
  Dwarf_Attribute attribute;
  if (dwarf_formref_die(dwarf_attr(&entry, name, &attribute), &entry) == nullptr) return {};
  return entry;
}

// None stands for void.
inline std::optional<Dwarf_Die> TypeEntryOf(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  if (dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &entry) == nullptr) {
    return std::nullopt;
  }
  return entry;
}

// The operation has its address from a table, as in split DWARF.
inline bool IsIndexedAddress(int operation) {
  return operation == DW_OP_addrx || operation == DW_OP_GNU_addr_index;
}

inline bool IsRecord(int tag) {
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

// The compiler's working directory, or "".
inline std::string_view DirectoryOf(Dwarf_Die unit) {
  Dwarf_Attribute attribute;
  const char* const path = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  return path != nullptr ? path : "";
}

// Calls `visit(entry)` with the first entry of each unit. `dwarf` may be null.
void ForEachUnit(Dwarf* dwarf, auto visit) {
  Dwarf_Die entry;
  for (Dwarf_CU* next = nullptr;
       dwarf_get_units(dwarf, next, &next, nullptr, nullptr, &entry, nullptr) == 0;) {
    if (entry.addr != nullptr) visit(entry);
  }
}

// Calls `visit(child, tag)`.
void ForEachChild(Dwarf_Die parent, auto visit) {
  Dwarf_Die child;
  if (dwarf_child(&parent, &child) != 0) return;
  do {
    visit(child, dwarf_tag(&child));
  } while (dwarf_siblingof(&child, &child) == 0);
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DWARF_ENTRY_H_
