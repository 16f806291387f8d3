#ifndef PMUKIT_IBS_PROFILE_PAGE_IDS_H_
#define PMUKIT_IBS_PROFILE_PAGE_IDS_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "pmukit/common/document/document.h"
#include "pmukit/ibs/profile/site.h"
#include "pmukit/ibs/profile/views.h"

// The ids by which the parts of a page lead to one another. No part need know what the page has.
namespace pmukit::ibs::internal {

inline std::string PageIdOf(Level level) { return absl::StrCat("level-", static_cast<int>(level)); }

inline std::string PageIdOf(const Function& function) {
  return pmukit::internal::MakeId({"function", *function.name, *function.binary});
}

inline std::string PageIdOfType(std::string_view type) {
  return pmukit::internal::MakeId({"type", type});
}

// Of the member that a path such as "a.b[]" starts with.
inline std::string PageIdOfMember(std::string_view type, std::string_view path) {
  return pmukit::internal::MakeId({"type", type, path.substr(0, path.find_first_of(".["))});
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_PAGE_IDS_H_
