#ifndef PMUKIT_AIE_TRACE_PLAN_H_
#define PMUKIT_AIE_TRACE_PLAN_H_

// `PlanTrace`.

#include "pmukit/aie/trace/arrays.h"         // IWYU pragma: export
#include "pmukit/aie/trace/design.h"         // IWYU pragma: export
#include "pmukit/aie/trace/planning/plan.h"  // IWYU pragma: export

#endif  // PMUKIT_AIE_TRACE_PLAN_H_
