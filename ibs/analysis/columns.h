#ifndef PMUKIT_IBS_ANALYSIS_COLUMNS_H_
#define PMUKIT_IBS_ANALYSIS_COLUMNS_H_

// Release 0.1 had this header, with no API of its own. It stays so that it can still be included.
#include "pmukit/common/registers/register_value.h"
#include "pmukit/ibs/analysis/measures.h"
#include "pmukit/ibs/fetch_sample.h"
#include "pmukit/ibs/op_sample.h"

#endif  // PMUKIT_IBS_ANALYSIS_COLUMNS_H_
