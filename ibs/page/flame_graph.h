#ifndef PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
#define PMUKIT_IBS_PAGE_FLAME_GRAPH_H_

#include <span>
#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/page/call_tree.h"
#include "pmukit/ibs/page/page_input.h"

namespace pmukit::ibs::internal {

// A flame graph that zooms, searches, shows callers, and leads to the code of `listed`. The section
// is empty if no sample has a period. A file holds the whole tree for its searches, and needs the
// `aliases` too. A served page has only what can be seen, and asks for the rest.
pmukit::internal::Section FlameGraph(const PageInput& input, const CallTree& tree,
                                     const Aliases& aliases,
                                     std::span<const Function* const> listed);

// The answer to that page's search, as JSON.
std::string SearchResult(const CallTree& tree, const CallTree::Names& matching);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
