#ifndef PMUKIT_AIE_RESULTS_CHARTS_H_
#define PMUKIT_AIE_RESULTS_CHARTS_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "pmukit/aie/metric.h"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/common/document/document.h"

// The charts of the page. Time that was not measured is a gap, never a zero. The analysis
// must have some time.
namespace pmukit::aie::results::internal {

bool IsWork(Signal signal);
bool IsStall(Signal signal);
std::string WordsFor(Signal signal);
pmukit::internal::Colour ColourOf(Direction direction);
pmukit::internal::Colour ColourOf(const Unit& unit);  // That of its work.
inline constexpr pmukit::internal::Colour kStallColour = pmukit::internal::Colour::kRed;

// A dashed line follows each so many runs. More lines would hide the hatching.
size_t RunsPerDivider(const Analysis& analysis);

// That of its chart.
std::string IdOf(const Unit& unit);

// The sums of `totals`, which are of one kind of tile, on one axis.
pmukit::internal::Plot SumChart(const Analysis& analysis, std::span<const SideTotal> totals,
                                std::string_view id);

// A figure for each unit, with all its counters. They share their axes.
pmukit::internal::Section UnitCharts(const Analysis& analysis, std::span<const Unit> units);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_CHARTS_H_
