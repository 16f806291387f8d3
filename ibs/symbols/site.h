#ifndef PMUKIT_IBS_SYMBOLS_SITE_H_
#define PMUKIT_IBS_SYMBOLS_SITE_H_

// The `Function`, `Site` and `Thread` of a result.

#include "pmukit/ibs/profile/site.h"  // IWYU pragma: export

#endif  // PMUKIT_IBS_SYMBOLS_SITE_H_
