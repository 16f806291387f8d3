#include "pmukit/common/binary/dwarf_damage.h"

#include <dwarf.h>

#include <string_view>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::internal {
namespace {

// So many zeros may end a list or pad a unit.
constexpr size_t kMostPadding = 16;

absl::Status Damaged(std::string_view cause) {
  return absl::DataLossError(absl::StrCat("its DWARF is damaged: ", cause));
}

absl::Status CheckHeadOf(Dwarf_Die unit) {
  if (unit.addr == nullptr || dwarf_tag(&unit) == DW_TAG_invalid)
    return Damaged("a unit of .debug_info does not fit .debug_abbrev");
  for (const int name : {DW_AT_name, DW_AT_producer}) {
    // The text of the last forms is in another file.
    if (Dwarf_Attribute attribute;
        dwarf_attr(&unit, name, &attribute) != nullptr && dwarf_formstring(&attribute) == nullptr &&
        attribute.form != DW_FORM_GNU_strp_alt && attribute.form != DW_FORM_strp_sup) {
      return Damaged("the names of a unit cannot be read");
    }
  }
  if (Dwarf_Addr base = 0, start = 0, end = 0; dwarf_ranges(&unit, 0, &base, &start, &end) < 0)
    return Damaged("the addresses of a unit cannot be read");
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckDwarf(const ElfFile& file, Dwarf* dwarf) {
  if (!file.has_dwarf()) return absl::OkStatus();
  if (dwarf == nullptr) return Damaged(dwarf_errmsg(-1));
  for (const ElfFile::Section& section : file.Sections()) {
    if (!section.name.starts_with(".debug_")) continue;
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

absl::Status CheckLines(Dwarf_Die unit, const LineTable& lines) {
  if (!Has(unit, DW_AT_stmt_list)) return absl::OkStatus();
  const bool has_code = Has(unit, DW_AT_high_pc) || Has(unit, DW_AT_ranges);
  return !lines.is_read() || (lines.rows_read() == 0 && has_code)
             ? Damaged("a table of .debug_line cannot be read")
             : absl::OkStatus();
}

void KeepCause(absl::Status& kept, const absl::Status& met) {
  if (met.ok()) return;
  const bool are_missing = absl::IsNotFound(kept) && absl::IsNotFound(met);
  if (kept.ok() || (are_missing && met.message() < kept.message())) kept = met;
}

}  // namespace pmukit::internal
