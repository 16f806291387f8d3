#ifndef PMUKIT_COMMON_ACCESS_ROUTINE_CALLS_H_
#define PMUKIT_COMMON_ACCESS_ROUTINE_CALLS_H_

#include <array>
#include <cstdint>
#include <optional>

#include "absl/functional/function_ref.h"
#include "pmukit/common/access/flow_graph.h"
#include "pmukit/common/access/value_flow.h"
#include "pmukit/common/binary/loaded_image.h"
#include "pmukit/common/binary/routines.h"

namespace pmukit::internal {

// The routine that an instruction calls, or null. It needs `flow` only for a call through a
// register.
const Routine* RoutineCalledAt(const FlowGraph& graph, uint32_t instruction,
                               const LoadedImage& image, absl::FunctionRef<ValueFlow&()> flow);

// What a function passes to a routine.
struct RoutineCall {
  const Routine* routine;
  std::array<Term, 2> pointers = {};  // The second is undefined if the routine has only one.
  ValueFlow::Multiples length = {};   // Its `step` is 0 if it is a constant.
  uint16_t kept = 0;                  // A bit for each register that the routine leaves as it is.

  std::optional<uint64_t> bytes() const {
    return length.step == 0 && length.rest > 0 ? std::optional<uint64_t>(length.rest)
                                               : std::nullopt;
  }
};

std::optional<RoutineCall> RoutineCallAt(const FlowGraph& graph, uint32_t instruction,
                                         const LoadedImage& image, ValueFlow& flow);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_ROUTINE_CALLS_H_
