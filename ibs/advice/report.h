#ifndef PMUKIT_IBS_ADVICE_REPORT_H_
#define PMUKIT_IBS_ADVICE_REPORT_H_

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/advice/finding.h"

namespace pmukit::ibs::internal {

// What `ibs advise` prints. On a page, its names lead to their code and their layouts.
pmukit::internal::Document DocumentOf(const Advice& advice);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ADVICE_REPORT_H_
