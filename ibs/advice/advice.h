#ifndef PMUKIT_IBS_ADVICE_ADVICE_H_
#define PMUKIT_IBS_ADVICE_ADVICE_H_

#include <cstddef>
#include <memory>

#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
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

class LazyWaiting;

inline constexpr size_t kLinesForAdvice = 256;
// Gives an analysis's contended lines, ranked to kLinesForAdvice or further. It may take long.
using LineRanker = absl::FunctionRef<std::shared_ptr<const RankedLines>()>;

// As AdviceFor, for a caller that needs the waiting and those lines too.
absl::StatusOr<Advice> AdviceFrom(LazyWaiting& source, LineRanker rank_lines);

// The structs that are mostly reached in a way in which the misses on their members overlap, so
// that another order saves lines but no time.
absl::flat_hash_set<const DataType*> TypesWhoseMissesOverlap(LazyWaiting& source);

}  // namespace internal

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ADVICE_ADVICE_H_
