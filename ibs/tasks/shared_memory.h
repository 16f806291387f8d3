#ifndef PMUKIT_IBS_TASKS_SHARED_MEMORY_H_
#define PMUKIT_IBS_TASKS_SHARED_MEMORY_H_

#include <cstdint>

#include "pmukit/ibs/perfdata/task_records.h"

namespace pmukit::ibs::internal {

// The `to_common` of that record's Mapping.
uint64_t DistanceToCommonAddresses(const perfdata::internal::MapRecord& record);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_SHARED_MEMORY_H_
