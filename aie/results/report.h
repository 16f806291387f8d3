#ifndef PMUKIT_AIE_RESULTS_REPORT_H_
#define PMUKIT_AIE_RESULTS_REPORT_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"

namespace pmukit::aie::results {

// What `aie report` prints. Only JSON holds the analysis's warnings. The command's page is HtmlPage
// with the text form as its summary.
std::string RenderReport(const Analysis& analysis, ReportFormat format);

// What `aie compare` prints: each rate and share of two results, side by side.
std::string RenderComparison(const Analysis& before, const Analysis& after, ReportFormat format);

namespace internal {

// The keys of the report's tables, in their order. By default, CSV holds the first that has rows.
inline constexpr std::array<std::string_view, 7> kTableKeys = {
    "intervals",      "core_intervals",  "channels", "cores",
    "other_counters", "other_intervals", "totals"};

// What `aie report` prints.
pmukit::internal::Document DocumentOf(const Analysis& analysis);

// What `aie compare` prints.
pmukit::internal::Document ComparisonOf(const Analysis& before, const Analysis& after);

// The closing facts of a report. Those with a label are sentences for people.
std::vector<pmukit::internal::Fact> VerdictsOf(const Analysis& analysis);

// All channels of one direction, at the interface or in the memory tiles.
struct SideTotal {
  History::Side side;
  int channels = 0;
  uint64_t bytes = 0;
  std::optional<double> average = {};  // In GB/s: the channels' averages, added up.
  std::optional<double> peak = {};
};
std::vector<SideTotal> TotalsOf(const Analysis& analysis);

// Such as "Total read", or "Total write in memory tiles".
std::string LabelOf(History::Side side);

// The share of a core's time that it was stalled, as Usage::stall_cycles counts it.
std::optional<double> CoreStalledShare(const Usage& usage);

}  // namespace internal

}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_REPORT_H_
