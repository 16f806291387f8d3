#ifndef PMUKIT_IBS_PROFILE_DATA_NAMES_H_
#define PMUKIT_IBS_PROFILE_DATA_NAMES_H_

#include <iterator>
#include <string>
#include <string_view>

#include "pmukit/ibs/profile/data_site.h"

namespace pmukit::ibs {

// What was accessed. A name that is not known is null. Equal names are one object, which lives as
// long as the Analysis.
struct DataNames {
  const std::string* mapping = nullptr;  // A file's path, or such as "[heap]" or "[stack]".
  const std::string* variable = nullptr;
  const std::string* type = nullptr;
  const std::string* member = nullptr;  // A path from the type, such as "entries[].key".
};

namespace internal {

struct AttributionWords {
  std::string_view key;
  std::string_view text;
};

// By Attribution.
inline constexpr AttributionWords kAttributions[] = {
    {.key = "attributed", .text = "has a type"},
    {.key = "no_access", .text = "no access"},
    {.key = "stack_operation", .text = "push, pop, call or return"},
    {.key = "spill", .text = "spill"},
    {.key = "compiler_data", .text = "compiler's data"},
    {.key = "no_debug_info", .text = "no debug information"},
    {.key = "not_inferred", .text = "not inferred"},
};
static_assert(std::size(kAttributions) == kAttributionCount);

inline AttributionWords WordsFor(Attribution attribution) {
  return kAttributions[static_cast<size_t>(attribution)];
}

inline DataNames NamesOf(const DataSite* site) {
  if (site == nullptr) return {};
  return {site->mapping, site->variable, site->type_name, site->member};
}

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_DATA_NAMES_H_
