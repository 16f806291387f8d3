#ifndef PMUKIT_IBS_DIFF_COMPARABILITY_H_
#define PMUKIT_IBS_DIFF_COMPARABILITY_H_

#include <array>
#include <string>
#include <vector>

#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

// What stands in the way of comparing runs.

struct Run {
  std::string name() const {
    return analysis->origins().empty() ? "an analysis" : analysis->origins().front().name;
  }

  const Analysis* analysis;
  const ViewResult* result;
};

using Sides = std::array<std::vector<Run>, 2>;  // Before, and after.

// The most samples that a run can lack, which is infinite if a capture was cut off.
double MissingSamples(const Run& run);

// Whether their figures count the same thing.
bool HaveOneUnit(const Sides& sides);

// Why the runs are not comparable, as sentences.
std::vector<std::string> Obstacles(const Sides& sides);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DIFF_COMPARABILITY_H_
