#ifndef PMUKIT_IBS_ANALYSIS_EXPORT_H_
#define PMUKIT_IBS_ANALYSIS_EXPORT_H_

// `ExportRows`, `ExportParquet` and `ExportStacks`.

#include "pmukit/ibs/export/export.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_EXPORT_H_
