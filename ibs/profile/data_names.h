#ifndef PMUKIT_IBS_PROFILE_DATA_NAMES_H_
#define PMUKIT_IBS_PROFILE_DATA_NAMES_H_

#include <string>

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

inline DataNames NamesOf(const DataSite* site) {
  if (site == nullptr) return {};
  return {site->mapping, site->variable, site->type_name, site->member};
}

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_DATA_NAMES_H_
