#ifndef PMUKIT_IBS_REPORT_VIEW_TABLES_H_
#define PMUKIT_IBS_REPORT_VIEW_TABLES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/profile/view_result.h"

// The figures of a view, as tables.
namespace pmukit::ibs::internal {

// Those of all its samples together.
std::vector<pmukit::internal::Table> TotalTables(const ViewResult& result);
// Of the memory view.
pmukit::internal::Table LevelTable(const ViewResult& result, const std::string& key);

// The columns of one of its groups.
void AddFigures(pmukit::internal::RowBuilder& rows, const ViewResult& result, const Group& group);
// More of those in the memory view, for JSON and CSV.
void AddMisses(pmukit::internal::RowBuilder& rows, const ViewResult& result, const Tally& tally,
               uint64_t store_misses);

// A rate that the overview and the page open with.
struct Headline {
  View view;
  Flag flag;
  const char* label;
  const char* unit;
};
std::span<const Headline> Headlines();

// Its time_share, as a clause. It is empty without one.
std::string WaitingInWords(const ViewResult& result);

// Such as "L1 TLB miss" for "l1_tlb_miss".
std::string Heading(std::string_view name);

// Of a result with a key of data: the share of its samples that have a name under that key, and
// what became of the others.
pmukit::internal::Fact AttributedShare(const ViewResult& result);
pmukit::internal::Table CoverageTable(const ViewResult& result);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_REPORT_VIEW_TABLES_H_
