#ifndef PMUKIT_IBS_PAGE_CHARTS_H_
#define PMUKIT_IBS_PAGE_CHARTS_H_

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/tally/analysis.h"

// These add the charts of a page to a section, but none that would be empty.
namespace pmukit::ibs::internal {

void AddDistributionChart(Latency latency, const Histogram& histogram,
                          pmukit::internal::Section& charts);
void AddLevelChart(const ViewResult& memory, pmukit::internal::Section& charts);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CHARTS_H_
