#ifndef PMUKIT_IBS_ANALYSIS_STACKS_H_
#define PMUKIT_IBS_ANALYSIS_STACKS_H_

// Release 0.1 had this header, with no API of its own. It stays so that it can still be included.
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/symbols/site.h"

#endif  // PMUKIT_IBS_ANALYSIS_STACKS_H_
