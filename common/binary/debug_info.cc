#include "pmukit/common/binary/debug_info.h"

#include <dwarf.h>

#include <cerrno>
#include <new>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/binary/compressed_sections.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::internal {
namespace {

// libdw would otherwise end the process.
[[gnu::noreturn]] void OutOfMemory() { throw std::bad_alloc(); }

// So many zeros may end a list or pad a unit.
constexpr size_t kMostPadding = 16;

absl::Status Damaged(std::string_view cause) {
  return absl::DataLossError(absl::StrCat("its DWARF is damaged: ", cause));
}

absl::Status CheckHeadOf(Dwarf_Die unit) {
  if (unit.addr == nullptr || dwarf_tag(&unit) == DW_TAG_invalid)
    return Damaged("a unit of .debug_info does not fit .debug_abbrev");
  for (const int name : {DW_AT_name, DW_AT_producer}) {
    // The text of the last form is in another file.
    if (Dwarf_Attribute attribute; dwarf_attr(&unit, name, &attribute) != nullptr &&
                                   dwarf_formstring(&attribute) == nullptr &&
                                   attribute.form != DW_FORM_GNU_strp_alt) {
      return Damaged("the names of a unit cannot be read");
    }
  }
  if (Dwarf_Addr base = 0, start = 0, end = 0; dwarf_ranges(&unit, 0, &base, &start, &end) < 0)
    return Damaged("the addresses of a unit cannot be read");
  return absl::OkStatus();
}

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

absl::Status CheckDwarf(const ElfFile& file, Dwarf* dwarf) {
  if (!file.has_dwarf()) return absl::OkStatus();
  if (dwarf == nullptr) return Damaged(dwarf_errmsg(-1));
  for (const ElfFile::Section& section : file.Sections()) {
    if (!section.name.starts_with(".debug_") || (section.header.sh_flags & SHF_COMPRESSED) != 0)
      continue;
    const std::string_view bytes = ElfFile::ContentsOf(section);
    if (bytes.size() > kMostPadding && bytes.find_first_not_of('\0') == std::string_view::npos)
      return Damaged(absl::StrCat(section.name, " holds only zeros"));
    if (section.name.ends_with("_str") && !bytes.empty() && bytes.back() != '\0')
      return Damaged(absl::StrCat(section.name, " is cut off"));
  }
  Dwarf_Die entry;
  Dwarf_CU* unit = nullptr;
  int outcome = 0;
  while ((outcome = dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr)) == 0)
    PMUKIT_RETURN_IF_ERROR(CheckHeadOf(entry));
  return outcome < 0 || unit == nullptr ? Damaged("the units of .debug_info cannot be read")
                                        : absl::OkStatus();
}

absl::Status CheckEntries(Dwarf_Die unit) {
  if (dwarf_haschildren(&unit) == 0) return absl::OkStatus();
  Dwarf_Die last = unit;
  Dwarf_Die next = {};
  int outcome = dwarf_child(&unit, &next);
  for (; outcome == 0; outcome = dwarf_siblingof(&last, &next)) last = next;
  // Zeros read as the end of the children, and libdw says where it met that.
  Dwarf_Off end = 0;
  dwarf_next_unit(dwarf_cu_getdwarf(unit.cu), dwarf_dieoffset(&unit) - dwarf_cuoffset(&unit), &end,
                  nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  const bool ends_early =
      last.addr != unit.addr && next.addr != nullptr && dwarf_dieoffset(&next) + kMostPadding < end;
  return outcome < 0 || ends_early ? Damaged("some entries of .debug_info cannot be read")
                                   : absl::OkStatus();
}

absl::Status CheckLines(Dwarf_Die unit) {
  if (!Has(unit, DW_AT_stmt_list)) return absl::OkStatus();
  Dwarf_Lines* lines = nullptr;
  size_t count = 0;
  const bool has_code = Has(unit, DW_AT_high_pc) || Has(unit, DW_AT_ranges);
  return dwarf_getsrclines(&unit, &lines, &count) != 0 || (count == 0 && has_code)
             ? Damaged("a table of .debug_line cannot be read")
             : absl::OkStatus();
}

}  // namespace pmukit::internal
