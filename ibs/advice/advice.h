#ifndef PMUKIT_IBS_ADVICE_ADVICE_H_
#define PMUKIT_IBS_ADVICE_ADVICE_H_

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/advice/finding.h"
#include "pmukit/ibs/profile/query.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs {

// What an Analysis must be asked for advice. It also needs OpenFileSymbols, whose result must still
// live.
inline constexpr Query kAdviceQueries[] = {{.view = View::kMemory, .patterns = true},
                                           {.view = View::kSharing}};

// It fails if the analysis lacks those queries.
absl::StatusOr<Advice> AdviceFor(const Analysis& analysis);

namespace internal {

// The structs that are mostly reached in a way in which the misses on their members overlap, so
// that another order saves lines but no time. `memory` is a result whose query NeedsCodeUses.
absl::flat_hash_set<const DataType*> TypesWhoseMissesOverlap(const Analysis& analysis,
                                                             const ViewResult& memory);

}  // namespace internal

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ADVICE_ADVICE_H_
