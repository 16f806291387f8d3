#ifndef PMUKIT_IBS_PAGE_VIEW_SECTIONS_H_
#define PMUKIT_IBS_PAGE_VIEW_SECTIONS_H_

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/page/page_input.h"

namespace pmukit::ibs::internal {

// One result's charts and tables. It says what it leaves out.
pmukit::internal::Section ViewSection(const PageInput& input, const ViewResult& result,
                                      LineRanker rank_lines);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_VIEW_SECTIONS_H_
