#ifndef PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
#define PMUKIT_IBS_PAGE_FLAME_GRAPH_H_

#include <span>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/page/call_tree.h"
#include "pmukit/ibs/profile/site.h"

namespace pmukit::ibs::internal {

// A flame graph that zooms, searches, and leads to the code of `listed`. The section is empty if no
// sample has a period.
pmukit::internal::Section FlameGraph(const CallTree& tree, std::span<const Function* const> listed);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
