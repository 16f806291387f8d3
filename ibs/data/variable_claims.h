#ifndef PMUKIT_IBS_DATA_VARIABLE_CLAIMS_H_
#define PMUKIT_IBS_DATA_VARIABLE_CLAIMS_H_

#include <vector>

#include "pmukit/common/binary/function_info.h"
#include "pmukit/ibs/data/claims.h"

namespace pmukit::ibs::internal {

using pmukit::internal::FunctionInfo;

// Adds what DWARF's variables say of the roots that are `wanted`, and reads no other's type.
void AddVariableClaims(const FunctionInfo& function, const FlowGraph& graph, ValueFlow& flow,
                       const std::vector<bool>& wanted, DataInfo& info, Claims& claims);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_DATA_VARIABLE_CLAIMS_H_
