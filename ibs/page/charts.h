#ifndef PMUKIT_IBS_PAGE_CHARTS_H_
#define PMUKIT_IBS_PAGE_CHARTS_H_

#include <string>
#include <string_view>

#include "pmukit/ibs/tally/analysis.h"

// The charts of a page, as HTML. One that would be empty is "".
namespace pmukit::ibs::internal {

std::string DistributionChart(Latency latency, const Histogram& histogram);
std::string LevelChart(const ViewResult& memory);
// `capture` is its name, or "" if there is but one.
std::string TimelineCharts(const Timeline& timeline, std::string_view capture);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CHARTS_H_
