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

// What `aie report` prints. Only JSON holds the analysis's warnings.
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

// The opening facts of a report, and its closing ones. Those with a label are for people.
std::vector<pmukit::internal::Fact> FactsOf(const Analysis& analysis);
std::vector<pmukit::internal::Fact> VerdictsOf(const Analysis& analysis);

// All channels of one direction, at the interface or in the memory tiles.
struct SideTotal {
  bool is_whole() const { return measured_channels == channels; }
  // Of all its channels, which is unknown if any was never measured.
  std::optional<double> average() const { return is_whole() ? measured_average : std::nullopt; }

  History::Side side;
  int channels = 0;
  int measured_channels = 0;
  uint64_t measured_bytes = 0;
  std::optional<double> measured_average = {};  // In GB/s: the channels' averages, added up.
  const Track* sum = nullptr;                   // See History::SumOf.
  std::optional<double> peak = {};
};
std::vector<SideTotal> TotalsOf(const Analysis& analysis);

// When the track has its peak, as in "in run 3 at 12.5 us".
std::string PeakTimeOf(const Analysis& analysis, const Track& track);

// Such as "Total read", or "Total write in memory tiles".
std::string LabelOf(History::Side side);

}  // namespace internal

}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_REPORT_H_
