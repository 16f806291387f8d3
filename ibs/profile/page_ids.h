#ifndef PMUKIT_IBS_PROFILE_PAGE_IDS_H_
#define PMUKIT_IBS_PROFILE_PAGE_IDS_H_

#include <cstdint>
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

// By DataType::fingerprint, since two types may have one name. That differs from run to run, but a
// page numbers such ids, and never shows them.
inline std::string PageIdOfType(uint64_t fingerprint) {
  return pmukit::internal::MakeId({"type", absl::StrCat(fingerprint)});
}

// Of the member that a path such as "a.b[]" starts with.
inline std::string PageIdOfMember(uint64_t fingerprint, std::string_view path) {
  return pmukit::internal::MakeId(
      {"type", absl::StrCat(fingerprint), path.substr(0, path.find_first_of(".["))});
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_PAGE_IDS_H_
