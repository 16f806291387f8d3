#ifndef PMUKIT_IBS_REPORT_SHARING_TABLES_H_
#define PMUKIT_IBS_REPORT_SHARING_TABLES_H_

#include <cstddef>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/sharing/sharing.h"

namespace pmukit::ibs::internal {

// The first `top` lines, each with its accesses: all, or the busiest few.
pmukit::internal::Table SharingTable(std::vector<ContendedLine> lines, size_t top,
                                     bool every_access);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_SHARING_TABLES_H_
