#ifndef PMUKIT_IBS_ANALYSIS_ANALYSIS_H_
#define PMUKIT_IBS_ANALYSIS_ANALYSIS_H_

// `Analysis`, which adds captures up, and the `Query` that it answers.

#include "pmukit/ibs/tally/analysis.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_ANALYSIS_H_
