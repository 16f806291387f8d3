#include "pmukit/cell/oprofile/catalog.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "pmukit/cell/oprofile/loader.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::cell::oprofile {

std::optional<Mask> Catalog::MaskOf(const Event& event) const {
  std::optional<Mask> merged;
  for (const std::string_view name : absl::StrSplit(event.masks, ',')) {
    const auto mask = std::ranges::find(masks, name, &Mask::name);
    if (mask == masks.end()) return std::nullopt;
    if (!merged) {
      merged = *mask;
      continue;
    }
    merged->name = event.masks;
    merged->default_value |= mask->default_value;
    merged->entries.insert(merged->entries.end(), mask->entries.begin(), mask->entries.end());
  }
  return merged;
}

absl::StatusOr<Catalog> Load(std::string_view folder) {
  PMUKIT_ASSIGN_OR_RETURN(Catalog catalog, internal::LoadWithErrors(folder));
  PMUKIT_RETURN_IF_ERROR(internal::FirstError(catalog));
  return catalog;
}

std::string_view NameOf(Mask::Type type) {
  constexpr std::string_view kNames[] = {"mandatory", "exclusive", "bitmask"};
  return kNames[static_cast<size_t>(type)];
}

}  // namespace pmukit::cell::oprofile
