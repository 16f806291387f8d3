#ifndef PMUKIT_IBS_REPORT_DATA_TABLES_H_
#define PMUKIT_IBS_REPORT_DATA_TABLES_H_

#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/profile/data_names.h"
#include "pmukit/ibs/profile/view_result.h"

// The names of data, and how many samples have them, as tables.
namespace pmukit::ibs::internal {

// All the names of one access, whose `site` may be null. Text has its label, or why there is none.
void AddDataOfAccess(pmukit::internal::RowBuilder& rows, const DataSite* site);
// Such as "Stats.reads". It is empty if neither type nor variable is known.
std::string LabelOf(const DataNames& names);

// Of a result with a key of data: the share of its samples that have a name under that key, and
// what became of the others.
pmukit::internal::Fact AttributedShare(const ViewResult& result);
pmukit::internal::Table CoverageTable(const ViewResult& result);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_DATA_TABLES_H_
