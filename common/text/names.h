#ifndef PMUKIT_COMMON_TEXT_NAMES_H_
#define PMUKIT_COMMON_TEXT_NAMES_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace pmukit::internal {

// Compares names without regard to letter case, spaces, '_', '-' and '.': "cnt_ctl" is "CntCtl".
// One without letters must match as it is.
bool SameName(std::string_view a, std::string_view b);

size_t EditDistance(std::string_view a, std::string_view b);

// The index of `name` among `known`; an exact match beats the others. The error names the `kind` of
// thing sought, such as "register", and the nearest known names.
absl::StatusOr<size_t> FindName(std::string_view kind, std::string_view name,
                                std::span<const std::string> known);

absl::Status AmbiguousName(std::string_view kind, std::string_view name,
                           std::span<const std::string> candidates);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_NAMES_H_
