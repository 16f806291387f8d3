#ifndef PMUKIT_IBS_REPORT_SHARING_TABLES_H_
#define PMUKIT_IBS_REPORT_SHARING_TABLES_H_

#include <cstddef>
#include <vector>

#include "pmukit/common/table/report.h"
#include "pmukit/ibs/sharing/sharing.h"

namespace pmukit::ibs::internal {

// The first `top` lines, and then their accesses: all, or the busiest few of each.
std::vector<pmukit::internal::Table> SharingTables(std::vector<ContendedLine> lines, size_t top,
                                                   bool every_access);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_SHARING_TABLES_H_
