#ifndef PMUKIT_IBS_PERFDATA_TOPOLOGY_H_
#define PMUKIT_IBS_PERFDATA_TOPOLOGY_H_

#include <cstdint>
#include <map>

#include "pmukit/ibs/perfdata/cursor.h"

// The header features that put CPUs into groups. Each function gives the group of each CPU, or
// nothing if the groups overlap, as a hypervisor's can. Damage also fails the cursor.
namespace pmukit::ibs::perfdata::internal {

std::map<uint32_t, uint32_t> ReadNodes(Cursor& numa_topology);
// It also raises `l2_bytes` to the size of the largest level 2 cache.
std::map<uint32_t, uint32_t> ReadCcxs(Cursor& caches, uint64_t& l2_bytes);

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_TOPOLOGY_H_
