#ifndef PMUKIT_IBS_RACE_RACE_H_
#define PMUKIT_IBS_RACE_RACE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pmukit::ibs::internal {

// What the runs of two commands, taken in turn, say of their speed.

struct TimedRun {
  double wall_seconds = 0;
  double cpu_seconds = 0;
  uint64_t output_hash = 0;  // 0 if it printed nothing.
};

// One run of each command: before, and then after.
using Lap = std::array<TimedRun, 2>;

// The time before over the time after. One lap gives no interval.
struct Speedup {
  bool is_significant() const;

  double ratio = 1;
  std::optional<double> low = {};
  std::optional<double> high = {};
  std::array<double, 2> seconds = {};  // Their geometric means.
};

// It pairs the runs of each lap, so that a machine whose speed drifts slows both alike.
Speedup SpeedupOf(std::span<const Lap> laps, double TimedRun::* seconds);

// Whether more laps would not change the answer, or there have been enough.
bool IsFirm(std::span<const Lap> laps);

enum class Outputs : uint8_t {
  kNone,
  kSame,
  kDifferent,
  kUnsteady,  // A command does not even print the same as itself.
};

Outputs OutputsOf(std::span<const Lap> laps);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RACE_RACE_H_
