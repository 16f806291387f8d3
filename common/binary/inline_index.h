#ifndef PMUKIT_COMMON_BINARY_INLINE_INDEX_H_
#define PMUKIT_COMMON_BINARY_INLINE_INDEX_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/common/binary/address_space.h"
#include "pmukit/common/binary/line_table.h"
#include "pmukit/common/binary/source_line.h"

namespace pmukit::internal {

// The inlined calls in one compilation unit. It reads a function or a type only once that is
// needed. Entries nested over 1,000 deep are left out.
class InlineIndex {
 public:
  // `lines` are those of the unit, and must outlive it. Only At follows references out of the unit.
  InlineIndex(Dwarf_Die unit, const LineTable& lines);

  // Does the slow part of At.
  void ReadAhead(uint64_t address) { FunctionAt(address); }
  // From the innermost.
  std::vector<InlinedCall> At(uint64_t address);
  // Functions that the linker dropped seem to lie from address 0 to here.
  uint64_t dropped_end();

 private:
  static constexpr int kNone = -1;

  struct Call {
    Dwarf_Die entry;
    int outer;
  };
  struct Scope;
  struct Contents {
    std::vector<Scope> inner;  // In the order of the file.
    std::vector<Call> calls;
    AddressSpace<int> innermost;
  };
  // The unit, or a namespace, type or function.
  struct Scope {
    Dwarf_Die entry;
    int depth;
    std::unique_ptr<Contents> contents = {};
  };

  static Contents& Open(Scope& scope);
  static void AddChildren(Dwarf_Die& parent, int outer, int depth, Contents& contents);
  void AddFunctions(Scope& scope, bool is_deep, AddressSpace<Scope*>& functions);
  const AddressSpace<Scope*>& all_functions();
  const Contents* FunctionAt(uint64_t address);
  // The scope that declares it, unless that is the unit.
  std::optional<Dwarf_Die> ScopeAround(Dwarf_Die entry);
  std::string NameOf(Dwarf_Die entry, int levels);
  SourceLine CallSiteOf(Dwarf_Die& entry);

  Scope unit_;
  const LineTable& lines_;
  AddressSpace<Scope*> functions_;  // Those that lie in no type or function.
  std::optional<AddressSpace<Scope*>> all_functions_;
  // dwz and link-time optimisation leave declarations in other units.
  std::map<const Dwarf_CU*, std::unique_ptr<InlineIndex>> others_;
  uint64_t dropped_end_ = 0;
};

// Calls `visit(start, end)` for the code of an entry, but for what the linker dropped, which it
// puts at 0 or 1.
void ForEachRange(Dwarf_Die& entry, auto visit) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &start, &end)) > 0;) {
    if (start > 1 && end > start) visit(start, end);
  }
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_INLINE_INDEX_H_
