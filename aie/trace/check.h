#ifndef PMUKIT_AIE_TRACE_CHECK_H_
#define PMUKIT_AIE_TRACE_CHECK_H_

#include <vector>

#include "pmukit/aie/trace/configuration.h"
#include "pmukit/common/text/finding.h"

namespace pmukit::aie::trace::internal {

// What would make its trace empty or misleading, with the findings of its reader. They name no
// file.
std::vector<Finding> Check(const Configuration& configuration);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_CHECK_H_
