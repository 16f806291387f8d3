#ifndef PMUKIT_IBS_ANALYSIS_SELECTION_H_
#define PMUKIT_IBS_ANALYSIS_SELECTION_H_

// `Filter` and `Selection`.

#include "pmukit/ibs/stream/selection.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_SELECTION_H_
