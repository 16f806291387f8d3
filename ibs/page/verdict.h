#ifndef PMUKIT_IBS_PAGE_VERDICT_H_
#define PMUKIT_IBS_PAGE_VERDICT_H_

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/page/page_input.h"

// What a page opens with.
namespace pmukit::ibs::internal {

// How much of the time waits on memory, what is worth changing, and what is costliest.
pmukit::internal::Section Verdict(const PageInput& input, LazyWaiting& waiting,
                                  LineRanker rank_lines);

// The few figures of all the samples together.
pmukit::internal::Section Totals(const Analysis& analysis);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_VERDICT_H_
