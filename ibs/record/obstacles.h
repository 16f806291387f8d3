#ifndef PMUKIT_IBS_RECORD_OBSTACLES_H_
#define PMUKIT_IBS_RECORD_OBSTACLES_H_

#include <optional>
#include <string>
#include <vector>

#include "pmukit/ibs/record/machine.h"
#include "pmukit/ibs/record/recording.h"

// Why a machine cannot sample, or not everything.
namespace pmukit::ibs {
namespace internal {

struct Reach {
  // What was wanted, or else only its user code, or else the whole machine. There is none if all
  // are refused.
  std::optional<Recording> possible = {};
  std::string complaint = {};  // perf's, about what was wanted.
};

// Tries the event through perf. If `trial` is empty, the rules decide instead.
Reach ReachOf(const Recording& wanted, const Machine& machine, const PerfRunner& trial);

}  // namespace internal

struct Obstacle {
  std::string cause;
  std::string remedy;
  bool stops_sampling = true;  // Or else it only limits it.
};

// Whether the user's own processes can be sampled with a software clock, which needs no IBS.
bool CanSampleClock(const Machine& machine, const PerfRunner& trial);

// Those that stop sampling with IBS come first. If `trial` is empty, no event is tried.
std::vector<Obstacle> ObstaclesOf(const Machine& machine, const PerfRunner& trial);

namespace internal {

// What the machine lacks, so that nothing can even be tried.
std::vector<Obstacle> MissingParts(const Machine& machine, bool needs_ibs);

// Why nothing of `wanted` is within reach.
Obstacle WhyRefused(const Recording& wanted, const Machine& machine, const Reach& reach);

// Why `reach` leaves out the kernel, or takes in the whole machine, if `wanted` did not.
std::optional<Obstacle> WhyDifferent(const Recording& wanted, const Machine& machine,
                                     const Reach& reach);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_RECORD_OBSTACLES_H_
