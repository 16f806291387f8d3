#ifndef PMUKIT_AIE_RESULTS_TABLES_H_
#define PMUKIT_AIE_RESULTS_TABLES_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/aie/results/analysis.h"
#include "pmukit/common/document/document.h"

namespace pmukit::aie::results::internal {

// The keys of the report's tables, in their order. By default, CSV holds the first that has rows.
inline constexpr std::array<std::string_view, 7> kTableKeys = {
    "intervals",      "core_intervals",  "channels", "cores",
    "other_counters", "other_intervals", "totals"};

// What `aie report` prints.
pmukit::internal::Document DocumentOf(const Analysis& analysis);

// Its closing facts. Those with a label are sentences for people.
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

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_TABLES_H_
