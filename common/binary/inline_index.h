#ifndef PMUKIT_COMMON_BINARY_INLINE_INDEX_H_
#define PMUKIT_COMMON_BINARY_INLINE_INDEX_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <vector>

#include "pmukit/common/binary/address_space.h"
#include "pmukit/common/binary/source_line.h"

namespace pmukit::internal {

// The inlined calls in one compilation unit. Entries nested over 1,000 deep are left out.
class InlineIndex {
 public:
  explicit InlineIndex(Dwarf_Die unit);

  // From the innermost.
  std::vector<InlinedCall> At(uint64_t address);

 private:
  static constexpr int kNone = -1;
  static constexpr int kDropped = -2;  // Inside code that the linker dropped.

  struct Call {
    Dwarf_Die entry;
    int outer;
  };

  void AddChildren(Dwarf_Die& parent, int outer, int depth);
  SourceLine CallSiteOf(Dwarf_Die& entry);

  Dwarf_Die unit_;
  std::vector<Call> calls_;
  AddressSpace<int> innermost_;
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
