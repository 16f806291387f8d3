#ifndef PMUKIT_IBS_PAGE_PICKS_H_
#define PMUKIT_IBS_PAGE_PICKS_H_

#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/page/page_input.h"

namespace pmukit::ibs::internal {

// On a served page, these give the link that chooses the thing. On any other, they give `id`.
std::string LinkToFunction(const PageInput& input, std::string_view name, std::string id);
std::string LinkToType(const PageInput& input, std::string_view name, std::string id);

// Makes the commands' tables into a page's. The share that a table ranks by comes beside its names,
// and if the page is served, each function, type, level, thread and allocation is a link that
// chooses it.
void FitTablesToPage(const PageInput& input, std::vector<pmukit::internal::Part>& parts);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_PICKS_H_
