#ifndef PMUKIT_IBS_REPORT_SHARING_TABLES_H_
#define PMUKIT_IBS_REPORT_SHARING_TABLES_H_

#include <memory>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/sharing/ranked_lines.h"

namespace pmukit::ibs::internal {

// The lines, each with its accesses: all, or the busiest few.
pmukit::internal::Table SharingTable(std::shared_ptr<const RankedLines> lines, bool every_access,
                                     bool by_clock);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_SHARING_TABLES_H_
