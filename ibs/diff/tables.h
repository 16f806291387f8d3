#ifndef PMUKIT_IBS_DIFF_TABLES_H_
#define PMUKIT_IBS_DIFF_TABLES_H_

#include <cstddef>
#include <string>

#include "pmukit/common/table/report.h"
#include "pmukit/ibs/diff/diff.h"

namespace pmukit::ibs::internal {

// What `ibs diff` prints, with up to `top` groups, but for the warnings. People see no group that
// is 0 on both sides.
pmukit::internal::Report ReportOf(const Diff& diff, size_t top, bool for_people);

// A group's key, for people.
std::string LabelOf(const Change& group);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DIFF_TABLES_H_
