#ifndef PMUKIT_AIE_CT_REPAIR_H_
#define PMUKIT_AIE_CT_REPAIR_H_

#include <cstdint>
#include <map>
#include <span>

#include "pmukit/aie/metric.h"
#include "pmukit/aie/setup.h"

namespace pmukit::aie::ct::internal {

// The register values, by offset, with which some counters of one module would count what they
// should, changing little and leaving its other counters as they are. Empty if the module cannot
// count that.
std::map<uint32_t, uint32_t> Repair(const Setup& setup, std::span<const Counter> wanted);

}  // namespace pmukit::aie::ct::internal

#endif  // PMUKIT_AIE_CT_REPAIR_H_
