#ifndef PMUKIT_IBS_ANALYSIS_MEASURE_H_
#define PMUKIT_IBS_ANALYSIS_MEASURE_H_

// `ParseMeasure`, which gives what groups are ranked or compared by.

#include "pmukit/ibs/profile/measure.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_MEASURE_H_
