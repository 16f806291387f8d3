#ifndef PMUKIT_IBS_LAYOUT_ORDERS_H_
#define PMUKIT_IBS_LAYOUT_ORDERS_H_

#include <cstddef>
#include <span>
#include <vector>

#include "pmukit/ibs/layout/heat.h"
#include "pmukit/ibs/layout/packing.h"
#include "pmukit/ibs/layout/struct_model.h"

namespace pmukit::ibs::internal {

// A few arrangements that may be good, the least disturbing first. In each, fixed and first fields
// stay, adjacent bit fields stay together, a flexible array stays last, and each of the `teams` has
// lines of its own. `packer` has placed nothing yet.
std::vector<Arrangement> CandidateOrders(const StructShape& shape, const Packer& packer,
                                         const HeatMap& heat, std::span<const size_t> teams);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_ORDERS_H_
