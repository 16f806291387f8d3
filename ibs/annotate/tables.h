#ifndef PMUKIT_IBS_ANNOTATE_TABLES_H_
#define PMUKIT_IBS_ANNOTATE_TABLES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/common/table/report.h"
#include "pmukit/common/table/report_format.h"
#include "pmukit/ibs/annotate/annotate.h"

// Annotated functions as tables.
namespace pmukit::ibs::internal {

// What `ibs annotate` prints, but for the warnings.
pmukit::internal::Report ReportOf(const Analysis& analysis,
                                  std::span<const AnnotatedFunction> functions,
                                  ReportFormat format);

// A function for people: each source line, and under it the instructions that came from it.
struct ListingTable {
  pmukit::internal::Table table;
  std::vector<const AnnotatedInstruction*> instructions;  // By row. It is null in other rows.
};

// It leaves out the instructions that are further than `reach` from any sample.
ListingTable TableOf(const AnnotatedFunction& function, size_t reach = SIZE_MAX);

// Such as "120 samples, with 35.0% of the miss latency, in /bin/app".
std::string CaptionOf(const AnnotatedFunction& function, double all_miss_latency);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANNOTATE_TABLES_H_
