#ifndef PMUKIT_IBS_REPORT_GROUP_TABLES_H_
#define PMUKIT_IBS_REPORT_GROUP_TABLES_H_

#include <cstddef>
#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/profile/view_result.h"

namespace pmukit::ibs::internal {

// Up to `top` groups. For people, their main callers are rows too. The result must outlive it.
pmukit::internal::Table GroupTable(const ViewResult& result, size_t top, const std::string& key,
                                   bool for_people);

pmukit::internal::Column::Style StyleOf(Measure measure);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_GROUP_TABLES_H_
