#ifndef PMUKIT_IBS_ANALYSIS_PAGE_H_
#define PMUKIT_IBS_ANALYSIS_PAGE_H_

// `HtmlPage`.

#include "pmukit/ibs/page/page.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_ANALYSIS_PAGE_H_
