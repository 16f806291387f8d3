#ifndef PMUKIT_IBS_PAGE_VIEW_SECTION_H_
#define PMUKIT_IBS_PAGE_VIEW_SECTION_H_

#include <cstddef>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

// One result's charts and tables, with up to `top` groups. It says what it leaves out.
pmukit::internal::Section ViewSection(const Analysis& analysis, const ViewResult& result,
                                      size_t top);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_VIEW_SECTION_H_
