#include "pmukit/common/binary/debug_info.h"

#include <cerrno>
#include <new>

namespace pmukit::internal {
namespace {

// libdw would otherwise end the process.
[[gnu::noreturn]] void OutOfMemory() { throw std::bad_alloc(); }

}  // namespace

DebugInfo::DebugInfo(const ElfFile& file) : dwarf_(nullptr, dwarf_end) {
  errno = 0;
  dwarf_.reset(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr));
  if (dwarf_ == nullptr && errno == ENOMEM) OutOfMemory();
  if (dwarf_ == nullptr) return;
  dwarf_new_oom_handler(dwarf_.get(), OutOfMemory);
  // Not every compiler writes .debug_aranges, so the units are indexed here.
  Dwarf_Die unit;
  for (Dwarf_CU* next = nullptr;
       dwarf_get_units(dwarf_.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;) {
      // The linker puts dropped code at 0 or 1.
      if (start > 1 && end > start) units_.Map(start, end - start, unit);
    }
  }
}

SourceLine DebugInfo::LineAt(uint64_t address) {
  const Dwarf_Die* const found = units_.Find(address);
  if (found == nullptr) return {};
  Dwarf_Die unit = *found;
  Dwarf_Line* const line = dwarf_getsrc_die(&unit, address);
  const char* const source = dwarf_linesrc(line, nullptr, nullptr);
  int number = 0;
  if (source == nullptr || dwarf_lineno(line, &number) != 0 || number == 0) return {};
  return {source, static_cast<uint32_t>(number)};
}

}  // namespace pmukit::internal
