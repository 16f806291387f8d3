#include "pmukit/ibs/layout/layout.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/advice/spot.h"
#include "pmukit/ibs/layout/type_lookup.h"
#include "pmukit/ibs/layout/type_profiles.h"
#include "pmukit/ibs/profile/type_uses.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs {
namespace {

using internal::DataType;
using internal::TypeProfiles;

absl::StatusOr<TypeProfiles> ProfilesOf(internal::LazyWaiting& waiting) {
  const Analysis& analysis = waiting.analysis();
  const auto memory =
      std::ranges::find_if(analysis.results(), internal::NeedsLayouts, &ViewResult::query);
  if (memory == analysis.results().end()) {
    return absl::FailedPreconditionError(
        "the analysis lacks a query for layouts; see kLayoutQuery");
  }
  constexpr auto kNotInferred = static_cast<size_t>(internal::Attribution::kNotInferred);
  return TypeProfiles(analysis.TypeUsesOf(*memory), memory->CostOf(memory->total()),
                      memory->coverage().by_attribution[kNotInferred].cost,
                      memory->event().is_clock, internal::TypesWhoseMissesOverlap(waiting));
}

// The distinct structs, classes and unions with this qualified name, or with a typedef of it, in
// the order of the sampled binaries' paths. It reads the top level of all their DWARF.
std::vector<const DataType*> TypesNamed(const Analysis& analysis, std::string_view name) {
  std::vector<const internal::MappedBinary*> binaries(analysis.binaries().begin(),
                                                      analysis.binaries().end());
  std::ranges::sort(binaries, [](const auto* a, const auto* b) { return *a < *b; });
  std::vector<const DataType*> types;
  for (const internal::MappedBinary* const binary : binaries) {
    const std::shared_ptr<internal::BinaryData> data = DataOf(binary, analysis.symbols());
    for (const DataType* const found : data->TypesNamed(name)) {
      const DataType* const type = analysis.names().Intern(*found);
      if (std::ranges::count(types, type) == 0) types.push_back(type);
    }
  }
  return types;
}

}  // namespace

absl::StatusOr<std::vector<TypeLayout>> RankLayouts(const Analysis& analysis, size_t most) {
  size_t count = 0;
  internal::LazyWaiting waiting(analysis);
  return internal::RankLayouts(waiting, most, count);
}

absl::StatusOr<std::vector<TypeLayout>> internal::RankLayouts(LazyWaiting& waiting, size_t most,
                                                              size_t& count) {
  count = 0;
  PMUKIT_ASSIGN_OR_RETURN(const TypeProfiles profiles, ProfilesOf(waiting));
  std::vector<TypeLayout> layouts;
  for (const DataType* const type : profiles.ranked()) {
    const bool is_inner = profiles.IsOnlyInsideOthers(type);
    if (is_inner && internal::IsForeign(*type)) continue;
    if (!is_inner && layouts.size() == most) {
      ++count;
      continue;
    }
    TypeLayout layout = profiles.LayoutOf(*type);
    const bool asks_for_change = layout.advice.front().kind > LayoutAdvice::Kind::kKeep;
    if ((!is_inner || asks_for_change) && count++ < most) layouts.push_back(std::move(layout));
  }
  return layouts;
}

absl::StatusOr<std::vector<TypeLayout>> LayoutsNamed(const Analysis& analysis,
                                                     std::string_view name) {
  internal::LazyWaiting waiting(analysis);
  PMUKIT_ASSIGN_OR_RETURN(const TypeProfiles profiles, ProfilesOf(waiting));
  const auto in_binaries = [&](std::string_view exact) { return TypesNamed(analysis, exact); };
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<const DataType*> types,
                          internal::LookUpTypes(name, profiles.ranked(), in_binaries));
  std::vector<TypeLayout> layouts;
  for (const DataType* const type : types) layouts.push_back(profiles.LayoutOf(*type));
  return layouts;
}

}  // namespace pmukit::ibs
