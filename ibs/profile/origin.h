#ifndef PMUKIT_IBS_PROFILE_ORIGIN_H_
#define PMUKIT_IBS_PROFILE_ORIGIN_H_

#include <set>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/ibs/perfdata/gaps.h"
#include "pmukit/ibs/profile/timeline.h"

namespace pmukit::ibs::internal {

// One of the captures in an analysis.
struct Origin {
  std::string name;
  std::string cpu = {};  // Empty if it is not known.
  std::set<std::string> events =
      {};  // Those with samples, each with the settings that choose those.
  bool has_ibs = false;
  uint64_t samples = 0;  // Whether or not they passed the filters.
  perfdata::Gaps gaps = {};
  Timeline timeline = {};  // Empty unless one was asked for.
};

// Such as "perf.data: ibs_op// on AMD EPYC".
inline void AppendInWords(std::string* text, const Origin& origin) {
  absl::StrAppend(text, origin.name, ": ", absl::StrJoin(origin.events, " and "),
                  origin.cpu.empty() ? "" : " on ", origin.cpu);
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_ORIGIN_H_
