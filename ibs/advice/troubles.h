#ifndef PMUKIT_IBS_ADVICE_TROUBLES_H_
#define PMUKIT_IBS_ADVICE_TROUBLES_H_

#include <span>
#include <vector>

#include "pmukit/ibs/advice/patterns.h"
#include "pmukit/ibs/advice/spot.h"
#include "pmukit/ibs/sharing/sharing.h"

namespace pmukit::ibs::internal {

struct Case {
  const Pattern* pattern;
  Trouble trouble;
  Diagnosis diagnosis = {};
};

// Puts together the spots that one change would mend: those of one pattern in one loop or chain,
// and then those with the same data and the same best remedy. The costliest come first. Both
// arguments must outlive the result.
std::vector<Case> CasesOf(const Waiting& waiting, std::span<const ContendedLine> lines);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ADVICE_TROUBLES_H_
