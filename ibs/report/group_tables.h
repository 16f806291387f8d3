#ifndef PMUKIT_IBS_REPORT_GROUP_TABLES_H_
#define PMUKIT_IBS_REPORT_GROUP_TABLES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "pmukit/common/table/report.h"
#include "pmukit/common/table/row_builder.h"
#include "pmukit/ibs/profile/view_result.h"

namespace pmukit::ibs::internal {

// A table of up to `top` groups, and then those that JSON puts inside its rows. For people, callers
// are rows of the first. The result must outlive them.
std::vector<pmukit::internal::Table> GroupTables(const ViewResult& result, size_t top,
                                                 const std::string& key, bool for_people);

pmukit::internal::Column::Style StyleOf(Measure measure);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_GROUP_TABLES_H_
