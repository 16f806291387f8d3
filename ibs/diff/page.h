#ifndef PMUKIT_IBS_DIFF_PAGE_H_
#define PMUKIT_IBS_DIFF_PAGE_H_

#include <cstddef>
#include <string>

#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/report/page_text.h"

namespace pmukit::ibs {

// One self-contained page, with a chart and a table of up to `top` groups.
std::string DiffPage(const Diff& diff, const PageText& text, size_t top);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_DIFF_PAGE_H_
