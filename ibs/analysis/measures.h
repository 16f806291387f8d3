#ifndef PMUKIT_IBS_ANALYSIS_MEASURES_H_
#define PMUKIT_IBS_ANALYSIS_MEASURES_H_

// `View`, `Level` and `Flag`, and their names.

#include "pmukit/ibs/profile/views.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_MEASURES_H_
