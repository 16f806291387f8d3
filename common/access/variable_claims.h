#ifndef PMUKIT_COMMON_ACCESS_VARIABLE_CLAIMS_H_
#define PMUKIT_COMMON_ACCESS_VARIABLE_CLAIMS_H_

#include <vector>

#include "pmukit/common/access/claims.h"
#include "pmukit/common/binary/function_info.h"

namespace pmukit::internal {

// Adds what DWARF's variables say of the roots that are `wanted`, and reads no other's type.
void AddVariableClaims(const FunctionInfo& function, const FlowGraph& graph, ValueFlow& flow,
                       const std::vector<bool>& wanted, DataInfo& info, Claims& claims);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_VARIABLE_CLAIMS_H_
