#ifndef PMUKIT_IBS_ANALYSIS_VIEW_TABLES_H_
#define PMUKIT_IBS_ANALYSIS_VIEW_TABLES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/table/report.h"
#include "pmukit/common/table/row_builder.h"
#include "pmukit/ibs/analysis/view_result.h"

// The tables of one query's result, which must outlive them. They show up to `top` groups.
namespace pmukit::ibs::internal {

// All of them. The main one is last.
std::vector<pmukit::internal::Table> ViewTables(const ViewResult& result, size_t top);

pmukit::internal::Table GroupTable(const ViewResult& result, size_t top, const std::string& key);
// Of the memory view.
pmukit::internal::Table LevelTable(const ViewResult& result, const std::string& key);

// The columns that name `site`, as far as the key tells it apart.
void AddCode(pmukit::internal::RowBuilder& rows, const Site& site, Key by);

// Such as "L1 TLB miss" for "l1_tlb_miss".
std::string Heading(std::string_view name);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_VIEW_TABLES_H_
