#ifndef PMUKIT_IBS_ANALYSIS_TABLES_H_
#define PMUKIT_IBS_ANALYSIS_TABLES_H_

#include <cstddef>
#include <string>
#include <vector>

#include "pmukit/common/table/report.h"
#include "pmukit/ibs/analysis/analysis.h"

namespace pmukit::ibs::internal {

// The totals of the captures, and their notes.
pmukit::internal::Report SummaryOf(const Analysis& analysis);

// The tables of one view. The main one is last. There are up to `top` groups.
std::vector<pmukit::internal::Table> TablesOf(const Analysis& analysis, const ViewResult& result,
                                              size_t top, bool every_access = false);

// One screen, from the results of OverviewQueries.
std::vector<Query> OverviewQueries(Key by);
pmukit::internal::Report OverviewOf(const Analysis& analysis, size_t top);

// Such as "L1 TLB miss" for "l1_tlb_miss".
std::string Heading(std::string_view name);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_TABLES_H_
