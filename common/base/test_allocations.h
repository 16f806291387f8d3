#ifndef PMUKIT_COMMON_BASE_TEST_ALLOCATIONS_H_
#define PMUKIT_COMMON_BASE_TEST_ALLOCATIONS_H_

#include <cstdint>

namespace pmukit {

// How often this program has called `new`. Linking this replaces the global operator.
uint64_t AllocationsSoFar();

}  // namespace pmukit

#endif  // PMUKIT_COMMON_BASE_TEST_ALLOCATIONS_H_
