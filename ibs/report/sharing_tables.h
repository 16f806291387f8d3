#ifndef PMUKIT_IBS_REPORT_SHARING_TABLES_H_
#define PMUKIT_IBS_REPORT_SHARING_TABLES_H_

#include <cstddef>
#include <memory>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/profile/view_result.h"
#include "pmukit/ibs/sharing/ranked_lines.h"

namespace pmukit::ibs::internal {

// The first `top` lines, each with its accesses: all, or the busiest few.
pmukit::internal::Table SharingTable(std::shared_ptr<const RankedLines> lines, size_t top,
                                     bool every_access, bool by_clock);

// As TablesOf, with lines that are already ranked, to `top` or further. Only the sharing view needs
// them.
std::vector<pmukit::internal::Table> TablesWithLines(const ViewResult& result,
                                                     std::shared_ptr<const RankedLines> lines,
                                                     size_t top, bool for_people);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_SHARING_TABLES_H_
