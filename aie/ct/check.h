#ifndef PMUKIT_AIE_CT_CHECK_H_
#define PMUKIT_AIE_CT_CHECK_H_

#include <vector>

#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"

namespace pmukit::aie::ct {

// Everything that is wrong or doubtful in a script, by line. An error means that a read does not
// measure what the metadata says. The array's columns and rows do not matter.
std::vector<Finding> Check(const Script& script, const Array& array);

namespace internal {

// The half of Check that follows the counters.
void CheckCounters(const Script& script, const Array& array, std::vector<Finding>& findings);

}  // namespace internal
}  // namespace pmukit::aie::ct

#endif  // PMUKIT_AIE_CT_CHECK_H_
