#ifndef PMUKIT_IBS_LAYOUT_TYPE_LOOKUP_H_
#define PMUKIT_IBS_LAYOUT_TYPE_LOOKUP_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/profile/data_site.h"

namespace pmukit::ibs::internal {

// The types that a user means by `name`; see LayoutsNamed. `in_binaries` takes an exact name.
absl::StatusOr<std::vector<const DataType*>> LookUpTypes(
    std::string_view name, std::span<const DataType* const> sampled,
    absl::FunctionRef<std::vector<const DataType*>(std::string_view)> in_binaries);

// Whether the standard library or a system header declares it, so that a user cannot change it.
bool IsForeign(const DataType& type);

// A name without its template arguments.
std::string WithoutArguments(std::string_view name);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_TYPE_LOOKUP_H_
