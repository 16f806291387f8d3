#ifndef PMUKIT_IBS_ANALYSIS_REPORT_H_
#define PMUKIT_IBS_ANALYSIS_REPORT_H_

// `ReportQueries`, `PageQueries` and `RenderReport`.

#include "pmukit/ibs/report/report.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_REPORT_H_
