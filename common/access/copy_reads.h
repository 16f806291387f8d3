#ifndef PMUKIT_COMMON_ACCESS_COPY_READS_H_
#define PMUKIT_COMMON_ACCESS_COPY_READS_H_

#include <cstdint>
#include <vector>

#include "pmukit/common/access/course.h"
#include "pmukit/common/access/function_flow.h"

namespace pmukit::internal {

// Where an instruction copies an object into the function's frame, as Go does for
// `for _, item := range items`: what the function then reads of it. The instruction calls a
// routine, or is one of a run of moves. The result is empty unless that is all the use of the copy.
std::vector<Course::Bytes> ReadsOfCopy(FunctionFlow& function, uint32_t instruction);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_COPY_READS_H_
