#include "pmukit/common/binary/partial_units.h"

#include "absl/container/flat_hash_set.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::internal {
namespace {

// Appends what the units import, at any depth. dwz puts imports first in a unit.
void AppendImports(std::vector<Dwarf_Die>& units, auto is_new) {
  for (size_t i = 0; i < units.size(); ++i) {
    Dwarf_Die entry = units[i];
    for (int more = dwarf_child(&entry, &entry);
         more == 0 && dwarf_tag(&entry) == DW_TAG_imported_unit;
         more = dwarf_siblingof(&entry, &entry)) {
      std::optional<Dwarf_Die> imported = ReferenceOf(entry, DW_AT_import);
      if (imported && dwarf_tag(&*imported) == DW_TAG_partial_unit && is_new(*imported))
        units.push_back(*imported);
    }
  }
}

}  // namespace

void PartialUnits::AddImportsOf(Dwarf_Die unit) {
  if (dwarf_tag(&unit) != DW_TAG_compile_unit) return;
  std::vector<Dwarf_Die> units = {unit};
  AppendImports(units, [&](Dwarf_Die one) { return importers_.try_emplace(one.cu, unit).second; });
  all_.insert(all_.end(), units.begin() + 1, units.end());
}

std::optional<Dwarf_Die> PartialUnits::ImporterOf(Dwarf_Die entry) const {
  const auto found = importers_.find(entry.cu);
  return found != importers_.end() ? std::optional(found->second) : std::nullopt;
}

std::span<const Dwarf_Die> PartialUnits::WithImports(Dwarf_Die unit) {
  std::vector<Dwarf_Die>& units = closures_[unit.cu];
  if (units.empty()) {
    units = {unit};
    absl::flat_hash_set<const Dwarf_CU*> seen = {unit.cu};
    AppendImports(units, [&](Dwarf_Die one) { return seen.insert(one.cu).second; });
  }
  return units;
}

}  // namespace pmukit::internal
