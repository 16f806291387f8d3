#ifndef PMUKIT_IBS_PAGE_LISTING_H_
#define PMUKIT_IBS_PAGE_LISTING_H_

#include <string>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/page/page_input.h"

namespace pmukit::ibs::internal {

// Adds the totals of a function's hottest source lines, and then its instructions. The hottest of
// those gets `id`, so that a link to the function leads there.
void AddListing(const PageInput& input, const AnnotatedFunction& function, const std::string& id,
                std::vector<pmukit::internal::Part>& parts);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_LISTING_H_
