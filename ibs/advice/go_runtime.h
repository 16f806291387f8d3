#ifndef PMUKIT_IBS_ADVICE_GO_RUNTIME_H_
#define PMUKIT_IBS_ADVICE_GO_RUNTIME_H_

#include <optional>

#include "pmukit/ibs/advice/finding.h"
#include "pmukit/ibs/advice/spot.h"

namespace pmukit::ibs::internal {

// A program cannot change the loops of Go's runtime, but only how much work it gives them. None if
// the spot is in other code.
std::optional<Remedy> RemedyInGoRuntime(const Spot& spot);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ADVICE_GO_RUNTIME_H_
