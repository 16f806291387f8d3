#include "pmukit/common/binary/debug_info.h"

#include <dwarf.h>

#include <cerrno>
#include <new>
#include <utility>

#include "pmukit/common/binary/compressed_sections.h"
#include "pmukit/common/binary/dwarf_damage.h"

namespace pmukit::internal {
namespace {

// libdw would otherwise end the process.
[[gnu::noreturn]] void OutOfMemory() { throw std::bad_alloc(); }

}  // namespace

DebugInfo::DebugInfo(ElfFile& file) : status_(PrepareDwarf(file)) {
  if (!status_.ok()) return;
  errno = 0;
  dwarf_.reset(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr));
  if (errno == ENOMEM) OutOfMemory();
  if (dwarf_ != nullptr) dwarf_new_oom_handler(dwarf_.get(), OutOfMemory);
  status_ = CheckDwarf(file, dwarf_.get());
  if (dwarf_ != nullptr && file.has_dwarf()) IndexUnits();
}

// Not every compiler writes .debug_aranges, so the units are indexed here.
void DebugInfo::IndexUnits() {
  Dwarf_Die entry;
  for (Dwarf_CU* next = nullptr;
       dwarf_get_units(dwarf_.get(), next, &next, nullptr, nullptr, &entry, nullptr) == 0;) {
    Unit& unit = units_.emplace_back(Unit{entry});
    ForEachRange(entry,
                 [&](uint64_t start, uint64_t end) { by_address_.Map(start, end - start, &unit); });
  }
  // The one unit that `perf inject --jit` writes does not say truly where its code is.
  if (units_.size() == 1) by_address_.Map(0, UINT64_MAX, &units_.front());
}

InlineIndex& DebugInfo::InlinedIn(Unit& unit) {
  if (unit.inlined) return *unit.inlined;
  status_.Update(CheckEntries(unit.entry));
  return unit.inlined.emplace(unit.entry);
}

// The lines of what the linker dropped start at address 0, and libdw mixes them with the true ones.
bool DebugInfo::IsUnderDroppedCode(Unit& unit, uint64_t address) {
  Dwarf_Lines* lines = nullptr;
  size_t count = 0;
  Dwarf_Addr first = 0;
  if (dwarf_getsrclines(&unit.entry, &lines, &count) != 0 ||
      dwarf_lineaddr(dwarf_onesrcline(lines, 0), &first) != 0 || first != 0) {
    return false;
  }
  return address < InlinedIn(unit).dropped_end();
}

SourceLine DebugInfo::LineAt(uint64_t address) {
  Unit* const* const unit = by_address_.Find(address);
  if (unit == nullptr || IsUnderDroppedCode(**unit, address)) return {};
  Dwarf_Line* const line = dwarf_getsrc_die(&(*unit)->entry, address);
  const char* const source = dwarf_linesrc(line, nullptr, nullptr);
  int number = 0;
  if (source == nullptr && !std::exchange((*unit)->has_checked_lines, true))
    status_.Update(CheckLines((*unit)->entry));
  if (source == nullptr || dwarf_lineno(line, &number) != 0 || number == 0) return {};
  return {source, static_cast<uint32_t>(number)};
}

std::string DebugInfo::DirectoryAt(uint64_t address) {
  Unit* const* const unit = by_address_.Find(address);
  Dwarf_Attribute attribute;
  const char* const path =
      unit != nullptr ? dwarf_formstring(dwarf_attr(&(*unit)->entry, DW_AT_comp_dir, &attribute))
                      : nullptr;
  return path != nullptr ? path : "";
}

std::vector<InlinedCall> DebugInfo::InlinedAt(uint64_t address) {
  Unit* const* const unit = by_address_.Find(address);
  return unit != nullptr ? InlinedIn(**unit).At(address) : std::vector<InlinedCall>();
}

}  // namespace pmukit::internal
