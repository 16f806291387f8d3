#ifndef PMUKIT_IBS_PAGE_VIEW_SECTION_H_
#define PMUKIT_IBS_PAGE_VIEW_SECTION_H_

#include <cstddef>
#include <string>

#include "pmukit/ibs/page/anchors.h"
#include "pmukit/ibs/page/code_sections.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

// One result's charts and tables, with up to `top` groups, as HTML. It says what it leaves out.
std::string ViewSection(const Analysis& analysis, const ViewResult& result, size_t top,
                        const Anchors& anchors, const CodeSections& code);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_VIEW_SECTION_H_
