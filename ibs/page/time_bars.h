#ifndef PMUKIT_IBS_PAGE_TIME_BARS_H_
#define PMUKIT_IBS_PAGE_TIME_BARS_H_

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/page/page_input.h"

namespace pmukit::ibs::internal {

// The samples of each capture over time, from which a drag chooses a stretch. The section is empty
// if no sample has a time.
pmukit::internal::Section TimelineSection(const PageInput& input);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_TIME_BARS_H_
