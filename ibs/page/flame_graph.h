#ifndef PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
#define PMUKIT_IBS_PAGE_FLAME_GRAPH_H_

#include <string>

#include "pmukit/ibs/page/anchors.h"
#include "pmukit/ibs/page/call_tree.h"

namespace pmukit::ibs::internal {

// A flame graph that zooms and searches, as HTML. It is "" if no sample has a period.
std::string FlameGraph(const CallTree& tree, const Anchors& anchors);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
