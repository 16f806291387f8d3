#include "pmukit/common/binary/debug_info.h"

#include <map>
#include <utility>

#include "pmukit/common/binary/dwarf_damage.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::internal {

// Not every compiler writes .debug_aranges, so the units are indexed here.
DebugInfo::DebugInfo(DwarfFile& file) : file_(file), handle_(file.Open(DwarfFile::Need::kCode)) {
  ForEachUnit(handle_.dwarf.get(), [&](Dwarf_Die& entry) {
    Unit& unit = units_.emplace_back(Unit{entry});
    ForEachRange(entry,
                 [&](uint64_t start, uint64_t end) { by_address_.Map(start, end - start, &unit); });
  });
  // The one unit that `perf inject --jit` writes does not say truly where its code is.
  if (units_.size() == 1) by_address_.Map(0, UINT64_MAX, &units_.front());
}

// A skeleton may have some inlined calls of its own.
void DebugInfo::FindEntries(Unit& unit) {
  if (unit.whole) return;
  const absl::StatusOr<Dwarf_Die>& whole = split_.EntriesOf(unit.entry);
  unit.entries = whole.status();
  unit.whole = whole.value_or(unit.entry);
}

void DebugInfo::Read(Unit& unit, bool with_inlined) const {
  if (unit.lines == nullptr) unit.lines = &file_.LinesOf(unit.entry);
  if (!with_inlined || unit.inlined) return;
  unit.entries.Update(CheckEntries(*unit.whole));
  unit.inlined.emplace(*unit.whole, *unit.lines);
}

void DebugInfo::ReadAhead(std::span<const uint64_t> addresses, bool with_inlined) {
  std::map<Unit*, std::vector<uint64_t>> by_unit;
  for (const uint64_t address : addresses) {
    Unit* const* const found = by_address_.Find(address);
    if (found == nullptr || (!with_inlined && (*found)->lines != nullptr)) continue;
    if (with_inlined) FindEntries(**found);
    by_unit[*found].push_back(address);
  }
  // In a unit that has been read, one function is too little work for another thread.
  std::erase_if(by_unit, [](const auto& one) { return one.first->inlined.has_value(); });
  const std::vector<std::pair<Unit*, std::vector<uint64_t>>> unread(by_unit.begin(), by_unit.end());
  file_.threads().Run(unread.size(), [&](size_t i) {
    const auto& [unit, wanted] = unread[i];
    Read(*unit, with_inlined);
    for (size_t j = 0; with_inlined && j < wanted.size(); ++j) unit->inlined->ReadAhead(wanted[j]);
  });
}

InlineIndex& DebugInfo::InlinedIn(Unit& unit) {
  FindEntries(unit);
  Read(unit, /*with_inlined=*/true);
  KeepCause(status_, unit.entries);
  return *unit.inlined;
}

SourceLine DebugInfo::LineAt(uint64_t address) {
  Unit* const* const found = by_address_.Find(address);
  if (found == nullptr) return {};
  Unit& unit = **found;
  Read(unit, /*with_inlined=*/false);
  if (address < unit.lines->doubtful_end() && address < InlinedIn(unit).dropped_end()) return {};
  SourceLine line = unit.lines->At(address);
  if (line.number == 0) status_.Update(CheckLines(unit.entry, *unit.lines));
  return line;
}

std::string DebugInfo::DirectoryAt(uint64_t address) {
  Unit* const* const unit = by_address_.Find(address);
  return std::string(unit != nullptr ? DirectoryOf((*unit)->entry) : "");
}

std::vector<InlinedCall> DebugInfo::InlinedAt(uint64_t address) {
  Unit* const* const unit = by_address_.Find(address);
  return unit != nullptr ? InlinedIn(**unit).At(address) : std::vector<InlinedCall>();
}

}  // namespace pmukit::internal
