#ifndef PMUKIT_AIE_RESULTS_STALLS_H_
#define PMUKIT_AIE_RESULTS_STALLS_H_

#include <optional>
#include <string>

#include "pmukit/aie/results/usage.h"

// Kinds of stall can overlap in one cycle, so their counts only bound the time that was stalled.
namespace pmukit::aie::results::internal {

// Shares of the time.
struct Bounds {
  bool is_exact() const { return least == most; }
  std::optional<double> exact() const { return is_exact() ? std::optional(least) : std::nullopt; }

  double least;
  double most;

  friend constexpr auto operator<=>(const Bounds&, const Bounds&) = default;
};

// Empty if no stall was counted over a known time.
std::optional<Bounds> CoreStalls(const Usage& usage);
// Without the counter of its port's stalls, these are of the kinds of wait that were counted.
std::optional<Bounds> ChannelStalls(const Usage& usage);

// Whether Usage::stall_cycles, and what follows from it, is more than a bound.
bool HasExactStallCycles(const Usage& usage);

// Such as "25.0% of the time", or "between 40.0% and 70.0% of the time" and why.
std::string WordsFor(Bounds bounds);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_STALLS_H_
