#ifndef PMUKIT_IBS_ANALYSIS_HISTOGRAM_H_
#define PMUKIT_IBS_ANALYSIS_HISTOGRAM_H_

// `Histogram`, a distribution of latencies.

#include "pmukit/ibs/profile/histogram.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_HISTOGRAM_H_
