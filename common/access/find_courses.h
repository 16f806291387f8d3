#ifndef PMUKIT_COMMON_ACCESS_FIND_COURSES_H_
#define PMUKIT_COMMON_ACCESS_FIND_COURSES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/access/course.h"
#include "pmukit/common/access/function_flow.h"

namespace pmukit::internal {

// For the access at this address in the function: its course in each loop around it in which it
// moves, from the innermost. If it depends on the arguments, the last is that in the loop of the
// first of `callers` that calls the function in one, directly or through a few of the others.
// The address of a routine's call, plus 0 or 1, stands for its first or second pointer.
std::vector<Course> FindCourses(FunctionFlow& function, uint64_t address,
                                std::span<FunctionFlow* const> callers);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_FIND_COURSES_H_
